// The answers of /api/v1, as far as the dashboard reads them. Times are ISO 8601.

export const VERDICTS = ["failing", "unknown", "warning", "converging", "ok"] as const;
export const SEVERITIES = ["error", "warning", "info"] as const;
export const SYNCS = ["nacked", "disconnected", "pending", "unknown", "acked"] as const;
export const STATES = [
  "failed",
  "rejected",
  "missing",
  "stale",
  "pending",
  "unverified",
  "effective",
] as const;
export const ALERT_STATES = ["firing", "pending", "silenced", "held", "resolving"] as const;
export const RESOURCE_TYPES = [
  "listener",
  "route",
  "cluster",
  "endpoints",
  "secret",
  "extension",
  "scoped-route",
  "virtual-host",
  "runtime",
] as const;

export type Verdict = (typeof VERDICTS)[number];
export type Sync = (typeof SYNCS)[number];
export type State = (typeof STATES)[number];
export type Severity = (typeof SEVERITIES)[number];
export type AlertState = (typeof ALERT_STATES)[number];
export type Counts<Key extends string> = Partial<Record<Key, number>>;

export interface Page<Item> {
  items: Item[];
  total: number;
  next: string | null;
}

/** A subject of type `proxy` has its id as name in a finding, and none in a problem. */
export interface ResourceKey {
  type: string;
  name: string;
}

export interface Summary {
  proxies: number;
  verdicts: Counts<Verdict>;
  syncs: Counts<Sync>;
  problems: Counts<Severity>;
  ackedNotInEffect: number;
  sourcesFailing: number;
  evidenceAt: string | null;
  interval: string;
  version: string;
  /** Why history is not being written, if it is not. */
  storeError: string | null;
  alertsFiring: number;
  receiversFailing: number;
  config: { loadedAt: string; error: string | null; restartNeeded: string[] };
}

interface Fault {
  code: string;
  severity: Severity;
  resource: ResourceKey;
  message: string;
  fix: string;
  /** A path in Afterack's repository, not a URL. */
  docs: string;
  since: string;
}

export interface Problem extends Fault {
  proxyCount: number;
  proxyTotal: number;
  /** The first few of `proxyCount`. */
  proxies: string[];
}

export interface Finding extends Fault {
  related: ResourceKey[];
  impact: ResourceKey[];
  evidence: { source: string; text: string; at: string }[];
}

export interface BlindSpot {
  evidence: string;
  effect: string;
  fix: string;
}

export interface ProxyStatus {
  id: string;
  labels: Record<string, string>;
  sync: Sync;
  verdict: Verdict;
  reason: string;
  visibility: BlindSpot[];
  evidenceAt: string | null;
  address: string | null;
  envoyVersion: string | null;
  /** Only a proxyless gRPC application has one. */
  grpcLibrary: string | null;
  resourceCounts: Counts<State>;
  findings: Finding[];
}

export interface Resource extends ResourceKey {
  state: State;
  serving: boolean;
  reason: string;
  version: string | null;
  intendedVersion: string | null;
  since: string;
}

export interface Source {
  kind: string;
  address: string;
  proxy: string | null;
  ok: boolean;
  error: string | null;
  lastSuccessAt: string | null;
}
