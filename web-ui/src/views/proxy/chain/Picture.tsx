import { useEffect, useMemo, useRef } from "preact/hooks";
import { toneOf } from "../../../components/Status";
import { FoldBox, NodeBox } from "./Boxes";
import { type Layout, layOut, linkId, shapeOf } from "./layout";
import { Mark } from "./Mark";
import type { Chain, Fold, Link } from "./types";
import { narrator } from "./words";

/** Below this the picture scrolls, so that its text stays legible. */
const LEAST_SCALE = 0.85;

export interface PictureProps {
  chain: Chain;
  focusHref(id: string | null): string;
  foldHref(fold: Fold): string;
  onUnfold(): void;
}

export function Picture({ chain, focusHref, foldHref, onUnfold }: PictureProps) {
  const layout = useMemo(() => layOut(chain), [shapeOf(chain)]);
  const at = (id: string) => layout.corners.get(id) ?? { x: 0, y: 0 };
  const traced = tracedLinks(chain);
  const tell = narrator(chain);
  const weight = (link: Link) => (link.fault ? 2 : traced.has(link) ? 1 : 0);

  // On a narrow screen, start at what matters. Live updates leave the scroll alone.
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const view = frame.current;
    const box = view?.querySelector("[aria-current]") ?? view?.querySelector(".faulty");
    if (!view || !box) return;
    const hidden = box.getBoundingClientRect().right - view.getBoundingClientRect().right;
    if (hidden > 0) view.scrollLeft += hidden + 16;
  }, [chain.focus]);

  return (
    <div class="picture" ref={frame}>
      <svg
        viewBox={`0 0 ${layout.width} ${layout.height}`}
        style={{ maxWidth: `${layout.width}px`, minWidth: `${layout.width * LEAST_SCALE}px` }}
        aria-label="The chain, from listeners to endpoints"
      >
        {[...chain.links]
          .sort((a, b) => weight(a) - weight(b))
          .map((link) => (
            <Line
              key={linkId(link)}
              link={link}
              layout={layout}
              traced={traced.has(link)}
              title={tell(link)}
            />
          ))}
        {chain.nodes.map((node) => (
          <NodeBox
            key={node.id}
            node={node}
            at={at(node.id)}
            focused={node.id === chain.focus}
            href={focusHref(node.id === chain.focus ? null : node.id)}
          />
        ))}
        {chain.folds.map((fold) => (
          <FoldBox
            key={fold.id}
            fold={fold}
            at={at(fold.id)}
            href={foldHref(fold)}
            onClick={onUnfold}
          />
        ))}
      </svg>
    </div>
  );
}

function Line(props: { link: Link; layout: Layout; traced: boolean; title: string }) {
  const { link } = props;
  const line = props.layout.lines.get(linkId(link));
  if (!line) return null;
  const look = link.fault ? `broken ${toneOf(link.fault)}` : props.traced ? "traced" : "";
  return (
    <g class={`link ${link.use} ${look}`} data-from={link.from} data-to={link.to}>
      <title>{props.title}</title>
      <path class="line" d={line.path} />
      {link.fault && <Mark fault={link.fault} {...line.mark} />}
    </g>
  );
}

/** The links on the way to the focus and on from it; without one, on the way to each fault. */
function tracedLinks({ focus, nodes, links }: Chain): Set<Link> {
  const drawn = new Set(nodes.map(({ id }) => id));
  const traced = new Set<Link>();
  const follow = (starts: string[], near: "from" | "to", far: "from" | "to") => {
    const reached = new Set(starts);
    for (const id of reached) {
      for (const link of links.filter((each) => each[near] === id)) {
        traced.add(link);
        // What leaves a fold need not be what entered it.
        if (drawn.has(link[far])) reached.add(link[far]);
      }
    }
  };
  follow(focus ? [focus] : nodes.filter((node) => node.fault).map(({ id }) => id), "to", "from");
  if (focus) follow([focus], "from", "to");
  return traced;
}
