import type { Page, ResourceKey } from "../../api/types";
import type { Gap } from "../../history/series";

export interface Entry {
  kind: string;
  resource: ResourceKey;
  code: string | null;
  from: string | null;
  to: string | null;
  message: string;
  version: string | null;
}

/** Like transitions that followed each other closely. */
export interface Wave {
  id: number;
  firstAt: string;
  lastAt: string;
  count: number;
  proxyCount: number;
  resourceCount: number;
  proxies: string[];
  first: Entry | null;
}

export interface WavePage extends Page<Wave> {
  cutAt: string | null;
}

export type Row = { at: string; wave: Wave; entry: Entry } | { at: string; gap: Gap };

const MAX_GAPS = 20;

/** A page's waves, newest first, with the gaps that fall among them. */
export function rowsOf(page: WavePage, gaps: Gap[], isFirstPage: boolean): Row[] {
  const newest = page.items[0]?.firstAt ?? "";
  const oldest = page.items.at(-1)?.firstAt ?? "";
  const between = gaps
    .filter(({ reason }) => reason !== "unrecorded" && reason !== "too-many")
    .filter(({ to }) => (isFirstPage || to <= newest) && (page.next === null || to > oldest))
    // Dropped transitions have an entry of their own, unless the filters leave it out.
    .filter(
      ({ reason }) => reason !== "dropped" || !page.items.some((w) => w.first?.kind === "gap"),
    )
    .slice(-MAX_GAPS);
  const rows: Row[] = [
    ...page.items.flatMap((wave) =>
      wave.first ? [{ at: wave.firstAt, wave, entry: wave.first }] : [],
    ),
    ...between.map((gap) => ({ at: gap.to, gap })),
  ];
  return rows.sort((one, other) => Date.parse(other.at) - Date.parse(one.at));
}
