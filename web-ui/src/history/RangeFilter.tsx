import { filtered, type Route } from "../route";
import { clockTime } from "./series";
import "./strip.css";

const AGES = { "15m": "15m", "1h": "", "6h": "6h", "24h": "24h", "7d": "168h" };

/** Sets `since`. A range with other bounds, which a link has set, is shown beside the choices. */
export function RangeFilter({ route }: { route: Route }) {
  const since = route.query.get("since") ?? "";
  const until = route.query.get("until");
  const usual = !until && Object.values(AGES).includes(since);
  return (
    <nav class="segments" aria-label="Range">
      {Object.entries(AGES).map(([label, age]) => (
        <a
          key={label}
          href={filtered(route, { since: age, until: null, wave: null })}
          aria-current={usual && age === since ? "true" : undefined}
        >
          {label}
        </a>
      ))}
      {!usual && (
        <span aria-current="true">
          {since ? bound(since) : "An hour"} to {until ? bound(until) : "now"}
        </span>
      )}
    </nav>
  );
}

function bound(text: string): string {
  return /^\d{4}-/.test(text) ? clockTime(text) : `${text} ago`;
}
