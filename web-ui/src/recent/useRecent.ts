import type { Page } from "../api/types";
import { useApi } from "../api/useApi";
import type { Series } from "../history/series";
import type { Change, Hour, Span } from "./spans";

const MAX_CHANGES = 200;
const BEFORE_HISTORY = ["unrecorded", "expired"];

export interface Recent extends Hour {
  /** Newest first. Those before `knownSince` were left out. */
  changes: Change[];
}

/** The fleet's last hour, asked for once for all the rows of a page. */
export function useRecent(kind: "verdict" | "finding"): Recent | undefined {
  const { data, at } = useApi<Page<Change>>(`history?kind=${kind}&since=1h&limit=${MAX_CHANGES}`);
  // Gaps are the same for every proxy. Naming one spares the server the sums for the fleet.
  const series = useApi<Series>("series?since=1h&proxy=-").data;
  if (!data || !at || !series) return undefined;
  const oldest = data.items.at(-1);
  const knownSince = data.next && oldest ? Date.parse(oldest.at) : Number.NEGATIVE_INFINITY;
  const gaps = series.gaps
    .filter(({ reason }) => !BEFORE_HISTORY.includes(reason))
    .map(
      ({ from, to }): Span => ({ level: "unknown", start: Date.parse(from), end: Date.parse(to) }),
    );
  return { changes: data.items, knownSince, now: at, gaps };
}
