import type { Verdict } from "../api/types";
import { useApi } from "../api/useApi";
import { Answer } from "../components/Notices";
import { Status, toneOf } from "../components/Status";
import { count } from "../format";
import { clockTime, gapLength, gapReason, type Series, stretches, withQuery } from "./series";
import "./strip.css";

interface Props {
  proxy?: string | null;
  /** `TYPE/NAME`. With it the strip shows that resource's states, else verdicts. */
  resource?: string | null;
  /** An age such as `6h`, or a time. By default an hour, or all of a younger history. */
  since?: string | null;
  until?: string | null;
}

/** Verdicts or states over time, with gaps in polling shown as gaps. It fetches for itself. */
export function HistoryStrip(props: Props) {
  const series = useApi<Series>(withQuery("series", { ...props }));
  return <Answer of={series}>{(answer) => <Strip series={answer} />}</Answer>;
}

/** One proxy among thousands still gets this much of the height. */
const SMALLEST_SHARE = 0.12;

export function Strip({ series, tall = false }: { series: Series; tall?: boolean }) {
  const since = Date.parse(series.since);
  const until = Date.parse(series.until);
  const place = (from: number, to: number) => ({
    left: `${((from - since) / (until - since)) * 100}%`,
    width: `${((to - from) / (until - since)) * 100}%`,
  });
  // The first step starts on a round time, which may be just before history does.
  const gaps = series.gaps.filter(
    (gap) => gap.reason !== "unrecorded" || Date.parse(gap.to) - since > series.stepMillis,
  );
  const words = series.lines.map(({ word }) => word as Verdict);
  const reasons = [...new Set(gaps.map(gapReason))];
  return (
    <div class={tall ? "strip tall" : "strip"}>
      <div
        class="strip-track"
        role="img"
        aria-label={`History since ${clockTime(since)}: ${[...words, ...reasons].join(", ") || "none"}`}
      >
        {stretches(series).map(({ from, to, counts }) => {
          const total = counts.reduce((sum, [, proxies]) => sum + proxies, 0);
          const told = counts.map(([word, n]) => (total > 1 ? `${count(n)} ${word}` : word));
          return (
            <div
              key={from}
              class="strip-stretch"
              style={place(from, to)}
              title={`${clockTime(from)} to ${clockTime(to)}: ${told.join(", ")}`}
            >
              {counts.map(([word, proxies]) => (
                <i
                  key={word}
                  class={`strip-fill ${toneOf(word as Verdict)}`}
                  style={{ flexGrow: Math.max(proxies / total, SMALLEST_SHARE) * 100 }}
                />
              ))}
            </div>
          );
        })}
        {gaps.map((gap) => (
          <div
            key={gap.reason + gap.from}
            class="strip-gap"
            style={place(Date.parse(gap.from), Date.parse(gap.to))}
            title={`${gapReason(gap)}: ${gapLength(gap)} from ${clockTime(gap.from)}`}
          />
        ))}
      </div>
      <div class="strip-axis">
        {(tall ? [0, 0.25, 0.5, 0.75, 1] : [0, 1]).map((part) => (
          <span key={part}>{clockTime(since + part * (until - since))}</span>
        ))}
      </div>
      <div class="strip-key">
        {words.map((word) => (
          <span key={word}>
            <i class={`strip-fill ${toneOf(word)}`} />
            <Status word={word} />
          </span>
        ))}
        {reasons.map((reason) => (
          <span key={reason}>
            <i class="strip-gap" />
            {reason}
          </span>
        ))}
      </div>
    </div>
  );
}
