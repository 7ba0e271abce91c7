// The answer of /api/v1/proxies/ID/chain.
import type { ResourceKey, State } from "../../../api/types";

export type Fault = "error" | "warning";

export interface ChainNode {
  id: string;
  kind: string;
  name: string;
  detail: string;
  state: State | null;
  fault: Fault | null;
  code: string | null;
  reason: string;
  resource: ResourceKey;
}

export interface Fold {
  id: string;
  kind: string;
  count: number;
  faults: number;
  fault: Fault | null;
}

export interface Link {
  from: string;
  to: string;
  use: "needs" | "calls" | "awaits" | "optional";
  fault: Fault | null;
}

export interface Chain {
  focus: string | null;
  intended: boolean;
  nodes: ChainNode[];
  folds: Fold[];
  links: Link[];
}
