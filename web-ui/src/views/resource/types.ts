import type { Counts, Page, ResourceKey, State } from "../../api/types";

export interface Holder {
  proxy: string;
  state: State;
  serving: boolean;
  reason: string;
  intendedVersion: string | null;
  version: string | null;
  digest: string | null;
  since: string;
}

export interface VersionCounts {
  proxyCount: number;
  versions: { version: string; proxyCount: number }[];
}

export interface Variant {
  digest: string;
  proxyCount: number;
  proxy: string;
  states: Counts<State>;
}

export interface Rollout extends ResourceKey, Page<Holder> {
  proxyCount: number;
  intended: VersionCounts;
  accepted: VersionCounts;
  states: Counts<State>;
  variantCount: number;
  variants: Variant[];
}

export type Against = "intended" | "last-good" | "commonest";

export interface Diff {
  holder: Holder;
  against: Against;
  likeness: "same" | "incomparable" | "different" | null;
  baseDigest: string | null;
  baseVersion: string | null;
  replacedAt: string | null;
  base: string[];
  live: string[];
  cut: boolean;
}

/** TYPE/NAME as a part of an API path. */
export function pathOf({ type, name }: ResourceKey): string {
  return `${encodeURIComponent(type)}/${encodeURIComponent(name)}`;
}

export function shortDigest(digest: string): string {
  return digest.slice(0, 8);
}
