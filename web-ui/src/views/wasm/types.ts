import type { Holding, Item } from "../inventory/types";

export const POLICIES = ["fail-closed", "fail-open", "fail-reload"] as const;

export interface HeldPlugin extends Holding {
  kind: "http-filter" | "network-filter" | "other";
  source: "remote" | "file" | "inline";
  location: string | null;
  sha256: string | null;
  vmId: string;
  onFailure: (typeof POLICIES)[number];
  vms: { counted: number; expected: number } | null;
}

export type PluginItem = Item<HeldPlugin>;
