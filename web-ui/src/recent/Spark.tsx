import { toneOf } from "../components/Status";
import { CELLS, cellsOf, type Hour, type Level, type Span } from "./spans";
import "./spark.css";

const STEP = 4;
const HEIGHT = 14;

// Levels differ in height, so that they read without colour. A gap in polling is a raised dot.
const BARS: Record<Level, [top: number, bottom: number]> = {
  failing: [0, HEIGHT],
  error: [0, HEIGHT],
  warning: [5, HEIGHT],
  converging: [8, HEIGHT],
  info: [8, HEIGHT],
  ok: [11, HEIGHT],
  unknown: [4, 7],
};

/** The last hour, oldest on the left. */
export function Spark({ spans, hour }: { spans: Span[]; hour: Hour }) {
  const cells = cellsOf(spans, hour);
  const levels = [...new Set(cells)].filter((level) => level !== null);
  const label = `Last hour: ${levels.join(", ") || "nothing recorded"}`;
  const bars = (level: Level) => {
    const [top, bottom] = BARS[level];
    return cells
      .map((cell, index) => (cell === level ? `M${index * STEP + 1.5} ${top}V${bottom}` : ""))
      .join("");
  };
  return (
    <svg class="spark" width={CELLS * STEP} height={HEIGHT} role="img" aria-label={label}>
      <title>{label}</title>
      <path class="spark-track" d={`M0 ${HEIGHT - 0.5}H${CELLS * STEP - 1}`} />
      {levels.map((level) => (
        <path key={level} class={toneOf(level)} d={bars(level)} />
      ))}
    </svg>
  );
}
