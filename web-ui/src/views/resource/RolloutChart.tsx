import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { STATES, type State } from "../../api/types";
import { toneOf } from "../../components/Status";
import { count } from "../../format";
import { clockTime, gapReason, type Series } from "../../history/series";
import { shortDigest } from "./types";

const HEIGHT = 190;
const DIGEST = /^[0-9a-f]{16,}$/;
const NAMES: Record<string, string> = { earlier: "not recorded", other: "other contents" };

/** The variable with a line's colour. Contents get hues that no state has, in the order they came. */
function colourOf(words: string[], word: string): string {
  if (DIGEST.test(word)) return `--contents-${words.filter((w) => DIGEST.test(w)).indexOf(word)}`;
  if (word === "unknown") return "--unknown";
  if (word === "unverified") return "--muted";
  return STATES.includes(word as State) ? `--${toneOf(word as State)}` : "--line-strong";
}

function softened(colour: string, ground: string): string {
  return `color-mix(in srgb, ${colour} 68%, ${ground})`;
}

/** Each line is drawn over the one before it, so it is the sum of itself and those after. */
function stacked({ since, until, stepMillis, lines }: Series): uPlot.AlignedData {
  const steps = lines[0]?.counts.length ?? 0;
  const starts = Array.from({ length: steps }, (_, step) => Date.parse(since) + step * stepMillis);
  const sums = lines.map((_, line) =>
    starts.map((_, step) => lines.slice(line).reduce((sum, l) => sum + (l.counts[step] ?? 0), 0)),
  );
  return [[...starts, Date.parse(until)], ...sums.map((sum) => [...sum, sum.at(-1) ?? 0])];
}

export function RolloutChart({ series }: { series: Series }) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const latest = useRef(series);
  latest.current = series;
  const [pointed, setPointed] = useState<number | null>(null);
  const words = series.lines.map(({ word }) => word);

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const chart = new uPlot(options(element, latest, setPointed), stacked(latest.current), element);
    plot.current = chart;
    const sizes = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    sizes.observe(element);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    const repaint = () => chart.redraw();
    scheme.addEventListener("change", repaint);
    return () => {
      scheme.removeEventListener("change", repaint);
      sizes.disconnect();
      chart.destroy();
    };
  }, [words.join()]);
  useEffect(() => plot.current?.setData(stacked(series)), [series]);

  const last = (series.lines[0]?.counts.length ?? 0) - 1;
  const step = Math.min(pointed ?? last, last);
  const gaps = series.gaps.filter(
    (gap) =>
      gap.reason !== "unrecorded" ||
      Date.parse(gap.to) - Date.parse(series.since) > series.stepMillis,
  );
  return (
    <>
      <div ref={host} class="rollout-plot" role="img" aria-label="Proxies over time" />
      <div class="strip-key">
        <span class="muted">
          {clockTime(
            pointed === null ? series.until : Date.parse(series.since) + step * series.stepMillis,
          )}
        </span>
        {series.lines.map(({ word, counts }) => (
          <span key={word}>
            <i
              style={{ background: softened(`var(${colourOf(words, word)})`, "var(--surface)") }}
            />
            {DIGEST.test(word) ? <code>{shortDigest(word)}</code> : (NAMES[word] ?? word)}{" "}
            <strong>{count(counts[step] ?? 0)}</strong>
          </span>
        ))}
        {[...new Set(gaps.map(gapReason))].map((reason) => (
          <span key={reason}>
            <i class="strip-gap" />
            {reason}
          </span>
        ))}
      </div>
    </>
  );
}

function options(
  element: HTMLElement,
  series: { current: Series },
  point: (step: number | null) => void,
): uPlot.Options {
  const colour = (name: string) => () => getComputedStyle(element).getPropertyValue(name);
  const words = series.current.lines.map(({ word }) => word);
  const axis = {
    stroke: colour("--muted"),
    font: `12px ${getComputedStyle(element).fontFamily}`,
    ticks: { show: false },
  };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    ms: 1,
    padding: [10, 26, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: { y: { range: (_, __, max) => [0, Math.max(1, max ?? 1)] } },
    axes: [
      {
        ...axis,
        size: 28,
        space: 120,
        grid: { show: false },
        values: (_, at) => at.map(clockTime),
      },
      {
        ...axis,
        size: 46,
        incrs: [1, 10, 100, 1000, 10_000].flatMap((power) => [power, 2 * power, 5 * power]),
        grid: { stroke: colour("--line"), width: 1 },
      },
    ],
    series: [
      {},
      ...words.map((word) => ({
        paths: uPlot.paths.stepped?.({ align: 1 }),
        points: { show: false },
        width: 0,
        fill: () => softened(colour(colourOf(words, word))(), colour("--surface")()),
      })),
    ],
    hooks: {
      setCursor: [(chart) => point(chart.cursor.idx ?? null)],
      draw: [(chart) => hatchGaps(chart, series.current, colour)],
    },
  };
}

function hatchGaps(chart: uPlot, { gaps }: Series, colour: (name: string) => () => string) {
  const { ctx, bbox } = chart;
  for (const gap of gaps) {
    const left = chart.valToPos(Date.parse(gap.from), "x", true);
    const width = Math.max(3, chart.valToPos(Date.parse(gap.to), "x", true) - left);
    ctx.save();
    ctx.beginPath();
    ctx.rect(left, bbox.top - 2, width, bbox.height + 4);
    ctx.clip();
    ctx.fillStyle = colour("--surface")();
    ctx.fill();
    ctx.beginPath();
    for (let x = left - bbox.height; x < left + width; x += 8 * devicePixelRatio) {
      ctx.moveTo(x, bbox.top + bbox.height);
      ctx.lineTo(x + bbox.height, bbox.top);
    }
    ctx.strokeStyle = colour("--line-strong")();
    ctx.lineWidth = devicePixelRatio;
    ctx.stroke();
    ctx.restore();
  }
}
