import { toneOf } from "../../../components/Status";
import { Mark } from "./Mark";
import type { Link } from "./types";

const ENTRIES: (Pick<Link, "use" | "fault"> & { label: string })[] = [
  { label: "broken link", use: "needs", fault: "error" },
  { label: "warning", use: "needs", fault: "warning" },
  { label: "uses", use: "needs", fault: null },
  { label: "calls", use: "calls", fault: null },
  { label: "idle or on demand", use: "optional", fault: null },
];

/** Explains the kinds of link that are drawn. */
export function Legend({ links }: { links: Link[] }) {
  const drawn = ENTRIES.filter(({ use, fault }) =>
    links.some((link) => link.fault === fault && (fault !== null || link.use === use)),
  );
  return (
    <ul class="chain-legend" aria-label="Legend">
      {drawn.map(({ label, use, fault }) => (
        <li key={label}>
          <svg viewBox="0 -11 44 22" aria-hidden="true">
            <g class={`link ${use} ${fault ? `broken ${toneOf(fault)}` : "traced"}`}>
              <path class="line" d="M0 0h44" />
              {fault && <Mark fault={fault} x={22} y={0} />}
            </g>
          </svg>
          {label}
        </li>
      ))}
    </ul>
  );
}
