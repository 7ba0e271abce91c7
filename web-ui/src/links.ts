// The addresses by which views reach each other. Parameters are spelt as in the API.
import type { ResourceKey } from "./api/types";
import { type Changes, href } from "./route";

export type GateName = "traffic" | "effective" | "certificate" | "readiness";

export function proxiesHref(filters: Changes = {}): string {
  return href(["proxies"], filters);
}

export function proxyHref(id: string, query: Changes = {}): string {
  return href(["proxies", id], query);
}

export function resourceHref({ type, name }: ResourceKey, query: Changes = {}): string {
  return href(["resources", type, name], query);
}

/** `resource` is `TYPE/NAME`. */
export function timelineHref(filters: Changes = {}): string {
  return href(["timeline"], filters);
}

/** The Gates view with a question filled in, by that gate's own parameters. */
export function gateHref(gate: GateName, parameters: Changes = {}): string {
  return href(["gates"], { gate, ...parameters });
}
