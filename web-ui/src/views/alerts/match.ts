import { type Changes, resourceParameter } from "../../route";
import { type Alert, type Match, PROXIES_UNKNOWN } from "./types";

export const ANY_RESOURCE = "*";

export function selectorOf({ labels }: Alert): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(",");
}

/** What a silence's resource pattern is held against. */
export function subjectOf({ resource: { type, name } }: Alert): string {
  return `${type}/${name}`;
}

/** The narrowest matchers that cover an alert. Severity is left open, as it differs between proxies. */
export function matchOf(alert: Alert): Match {
  return {
    severity: [],
    code: [alert.code],
    resource: isFolded(alert) ? ANY_RESOURCE : subjectOf(alert),
    selector: selectorOf(alert),
  };
}

/** The filters of `/proxies` that pick those with this alert. */
export function proxiesWith(alert: Alert, narrower = ""): Changes {
  const selector = [selectorOf(alert), narrower].filter(Boolean).join(",");
  if (alert.code === PROXIES_UNKNOWN) return { verdict: "unknown", selector };
  const resource = isFolded(alert) ? null : resourceParameter(alert.resource);
  return { code: alert.code, resource, selector };
}

/** Whether it stands for all the problems beyond the limit of one code. */
export function isFolded({ resource }: Alert): boolean {
  return resource.type === "proxy" && resource.name === "*";
}

/** As the server has it: `*` is any text, and nothing else is special. */
export function globMatches(pattern: string, text: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.slice(from).endsWith(last);
}
