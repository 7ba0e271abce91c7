// Turns the newest transitions into what a history strip draws. Times are epoch milliseconds.
import type { ResourceKey, Severity, Verdict } from "../api/types";

export const WINDOW_MILLIS = 3_600_000;
export const CELLS = 30;
const CELL_MILLIS = WINDOW_MILLIS / CELLS;

export type Level = Verdict | Severity;

export interface Change {
  at: string;
  proxy: string;
  resource: ResourceKey;
  code: string | null;
  from: Level | null;
  to: Level | null;
}

export interface Span {
  level: Level;
  start: number;
  end: number;
}

export interface Hour {
  now: number;
  /** Nothing is known of the time before this. */
  knownSince: number;
  /** When Afterack was not running, or dropped history. Their level is `unknown`. */
  gaps: Span[];
}

const WORST_FIRST: Level[] = ["failing", "error", "unknown", "warning", "converging", "info", "ok"];

/** What one proxy went through, from its changes newest first. Open ends are infinite. */
export function spansOf(changes: Change[]): Span[] {
  const spans: Span[] = [];
  let end = Number.POSITIVE_INFINITY;
  for (const { at, to } of changes) {
    const start = Date.parse(at);
    if (to) spans.push({ level: to, start, end });
    end = start;
  }
  const earliest = changes.at(-1)?.from;
  if (earliest) spans.push({ level: earliest, start: Number.NEGATIVE_INFINITY, end });
  return spans;
}

/** The worst level in each cell of the window, oldest first, so that a short flap shows. */
export function cellsOf(spans: Span[], { now, knownSince, gaps }: Hour): (Level | null)[] {
  return Array.from({ length: CELLS }, (_, index) => {
    const start = now - WINDOW_MILLIS + index * CELL_MILLIS;
    // The last cell also takes what the server's clock puts ahead of the browser's.
    const end = index === CELLS - 1 ? Number.POSITIVE_INFINITY : start + CELL_MILLIS;
    if (end <= knownSince) return null;
    if (gaps.some((gap) => gap.start <= start && gap.end >= end)) return "unknown";
    const met = [...spans, ...gaps].filter(
      (span) => span.start < end && span.end > Math.max(start, knownSince),
    );
    return WORST_FIRST.find((level) => met.some((span) => span.level === level)) ?? null;
  });
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
