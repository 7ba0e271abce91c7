import { duration } from "../format";

export interface Gap {
  from: string;
  to: string;
  reason: string;
}

/** The answer of `api/v1/series`. */
export interface Series {
  since: string;
  until: string;
  stepMillis: number;
  lines: { word: string; counts: number[] }[];
  gaps: Gap[];
}

const REASONS: Record<string, string> = {
  unrecorded: "Before history begins",
  expired: "History has expired",
  "not-running": "Afterack was not running",
  dropped: "History was dropped",
  "too-many": "Too much has happened to show",
};

export function gapReason({ reason }: Gap): string {
  return REASONS[reason] ?? "No history";
}

export function gapLength({ from, to }: Gap): string {
  const millis = Date.parse(to) - Date.parse(from);
  return millis < 1000 ? "under 1s" : duration(millis);
}

/** A path of the API with those of the parameters that have a value. */
export function withQuery(path: string, parameters: Record<string, string | null | undefined>) {
  const given = Object.entries(parameters).filter((each): each is [string, string] => !!each[1]);
  return `${path}?${new URLSearchParams(given)}`;
}

/** Local time of day, with the date unless it is today's. */
export function clockTime(at: string | number): string {
  const date = new Date(at);
  const time = date.toLocaleTimeString("en-GB");
  if (date.toDateString() === new Date().toDateString()) return time;
  return `${date.toLocaleDateString("en-US", { month: "short", day: "numeric" })} ${time}`;
}

/** Neighbouring steps with equal counts, as one. Times are epoch milliseconds. */
export interface Stretch {
  from: number;
  to: number;
  counts: [word: string, proxies: number][];
}

export function stretches(series: Series): Stretch[] {
  const since = Date.parse(series.since);
  const found: Stretch[] = [];
  for (let step = 0; step < (series.lines[0]?.counts.length ?? 0); step++) {
    const from = since + step * series.stepMillis;
    const to = Math.min(from + series.stepMillis, Date.parse(series.until));
    const counts = series.lines
      .map(({ word, counts }): [string, number] => [word, counts[step] ?? 0])
      .filter(([, proxies]) => proxies > 0);
    const last = found.at(-1);
    if (last && String(last.counts) === String(counts)) last.to = to;
    else found.push({ from, to, counts });
  }
  return found.filter(({ counts }) => counts.length > 0);
}
