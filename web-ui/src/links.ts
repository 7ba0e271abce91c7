// The addresses by which views reach each other. Parameters are spelt as in the API.
import type { Problem, ResourceKey } from "./api/types";
import { type Changes, findingId, href } from "./route";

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

/** The finding behind a problem, open, on the first proxy that has it. */
export function evidenceHref(problem: Pick<Problem, "code" | "resource" | "proxies">): string {
  return href(["proxies", ...problem.proxies.slice(0, 1)], { finding: findingId(problem) });
}
