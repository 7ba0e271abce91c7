import { Icon, toneOf } from "../../../components/Status";
import { HEIGHT, type Point, WIDTH } from "./layout";
import type { ChainNode, Fold } from "./types";
import {
  describe,
  foldFaults,
  foldTitle,
  isAbsent,
  isPart,
  nameLines,
  noun,
  shorten,
  standing,
} from "./words";

const PAD = 10;
const ICON = 13;
const NAME_LETTERS = 25;
const DETAIL_LETTERS = 30;

function IconAt({ x, y, word }: Point & Parameters<typeof Icon>[0]) {
  return (
    <svg x={x} y={y} width={ICON} height={ICON} viewBox="0 0 16 16" aria-hidden="true">
      <Icon word={word} />
    </svg>
  );
}

interface NodeProps {
  node: ChainNode;
  at: Point;
  href: string;
  focused: boolean;
}

export function NodeBox({ node, at, href, focused }: NodeProps) {
  const word = standing(node);
  const [name, rest] = nameLines(node.name, NAME_LETTERS);
  const classes = [
    "box",
    word ? toneOf(word) : "plain",
    node.fault && "faulty",
    isAbsent(node) && "absent",
    isPart(node) && "part",
  ];
  return (
    <a
      class={classes.filter(Boolean).join(" ")}
      href={href}
      aria-current={focused ? "true" : undefined}
      data-node={node.id}
    >
      <title>{describe(node)}</title>
      <g transform={`translate(${at.x} ${at.y})`}>
        <rect class="ring" x={-3} y={-3} width={WIDTH + 6} height={HEIGHT + 6} rx={10} />
        <rect class="body" width={WIDTH} height={HEIGHT} rx={7} />
        {word && <IconAt x={WIDTH - PAD - ICON} y={7} word={word} />}
        {/* Cuts off letters that are wider than they were counted. */}
        <svg width={WIDTH - 4} height={HEIGHT} aria-hidden="true">
          <text class="noun" x={PAD} y={17}>
            {noun(node.kind)}
          </text>
          {word !== "effective" && (
            <text class="word" x={WIDTH - PAD - (word ? ICON + 4 : 0)} y={17}>
              {word ?? (isAbsent(node) ? "absent" : "")}
            </text>
          )}
          <text class="name" x={PAD} y={35}>
            {name}
          </text>
          <text class={rest ? "name" : "detail"} x={PAD} y={51}>
            {rest ?? shorten((node.fault && node.code) || node.detail, DETAIL_LETTERS)}
          </text>
        </svg>
      </g>
    </a>
  );
}

export function FoldBox(props: { fold: Fold; at: Point; href: string; onClick(): void }) {
  const { fold, at } = props;
  return (
    <a
      class={`box fold ${fold.fault ? `faulty ${toneOf(fold.fault)}` : "plain"}`}
      href={props.href}
      onClick={props.onClick}
      data-node={fold.id}
    >
      <title>{`${foldTitle(fold)}, ${foldFaults(fold)}`}</title>
      <g transform={`translate(${at.x} ${at.y})`}>
        <rect class="ring" x={-3} y={-3} width={WIDTH + 6} height={HEIGHT + 6} rx={10} />
        <rect class="body" x={12} y={12} width={WIDTH - 24} height={HEIGHT - 12} rx={7} />
        <rect class="body" x={6} y={8} width={WIDTH - 12} height={HEIGHT - 12} rx={7} />
        <rect class="body" y={4} width={WIDTH} height={HEIGHT - 12} rx={7} />
        <text class="count" x={PAD} y={25}>
          {foldTitle(fold)}
        </text>
        {fold.fault && <IconAt x={PAD} y={31} word={fold.fault} />}
        <text class="detail" x={PAD + (fold.fault ? ICON + 4 : 0)} y={42}>
          {foldFaults(fold)}
        </text>
      </g>
    </a>
  );
}
