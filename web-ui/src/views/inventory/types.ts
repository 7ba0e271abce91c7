// What the lists of certificates and of Wasm plugins have in common.
import type { Counts, Page, ResourceKey } from "../../api/types";

/** Worst first. */
export const LOAD_STATES = [
  "not-loaded",
  "missing",
  "crashed",
  "outdated",
  "unknown",
  "unverified",
  "pending",
  "fetching",
  "loaded",
] as const;

export type LoadState = (typeof LOAD_STATES)[number];

export interface Holding {
  proxy: string;
  evidenceAt: string | null;
  state: LoadState;
  reason: string;
  users: ResourceKey[];
  userCount: number;
}

export interface Item<Held extends Holding = Holding> {
  name: string;
  proxyCount: number;
  holderCount: number;
  variantCount: number;
  states: Counts<LoadState>;
  worst: Held;
}

export interface Listing<Row> extends Page<Row> {
  proxies: number;
  unknownProxies: number;
  proxiesWithoutAdmin: number;
  /** One for each name on each proxy. */
  copies: number;
  states: Counts<LoadState>;
}
