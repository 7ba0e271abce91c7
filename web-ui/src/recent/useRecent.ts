import type { Page } from "../api/types";
import { useApi } from "../api/useApi";
import type { Change } from "./spans";

const MAX_CHANGES = 200;

export interface Recent {
  /** Newest first. */
  changes: Change[];
  /** Changes before this time were left out, so nothing is known of it. */
  knownSince: number;
  now: number;
}

/** The fleet's last hour in one request, for all the strips of a page. */
export function useRecent(kind: "verdict" | "finding"): Recent | undefined {
  const { data, at } = useApi<Page<Change>>(`history?kind=${kind}&since=1h&limit=${MAX_CHANGES}`);
  if (!data || !at) return undefined;
  const oldest = data.items.at(-1);
  const knownSince = data.next && oldest ? Date.parse(oldest.at) : Number.NEGATIVE_INFINITY;
  return { changes: data.items, knownSince, now: at };
}
