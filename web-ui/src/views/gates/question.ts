import { PAGE_SIZE } from "../../paging";
// A question to a gate, in each of the forms in which it is passed on.
import { type Gate, WHOM } from "./gates";

/** How long a caller waits. The page itself never holds a request. */
export const WAIT = "wait";
export const WAITS = ["30s", "2m", "5m", "10m"];

export function takes(gate: Gate, name: string, value: string): boolean {
  if (name === WAIT) return gate.name !== "readiness" && WAITS.includes(value);
  return [...gate.fields, ...WHOM].some((field) => field.name === name);
}

export function isComplete(gate: Gate, question: URLSearchParams): boolean {
  return gate.needs.every((choices) => choices.some((name) => question.has(name)));
}

/** What the page asks. A 503 would look like a lost server. */
export function livePath(gate: Gate, question: URLSearchParams): string {
  const query = new URLSearchParams(question);
  query.delete(WAIT);
  query.set("always200", "true");
  query.set("failures", String(PAGE_SIZE));
  return `/gates/${gate.name}?${query}`;
}

/** `page` is the dashboard's own URL, which has any path prefix. */
export function gateUrl(page: string, gate: Gate, question: URLSearchParams): string {
  // These need no escape in a query, and read better without.
  const query = question
    .toString()
    .replace(/%(2F|2C|3A)/g, (escaped) => decodeURIComponent(escaped));
  return `${serverOf(page)}gates/${gate.name}${query && `?${query}`}`;
}

/** Null if the command has no such gate, or a value has a key that a terminal would act on. */
export function waitCommand(page: string, gate: Gate, question: URLSearchParams): string | null {
  if (gate.name === "readiness" || [...question.values()].some((value) => /\p{Cc}/u.test(value)))
    return null;
  const flags = [["server", serverOf(page)] as const, ...question].map(([name, value]) => {
    const flag = name === WAIT ? "timeout" : name.replace(/[A-Z]/g, "-$&").toLowerCase();
    // With `=`, a value that begins with a dash or an @ is still a value.
    return `--${flag}=${quoted(value)}`;
  });
  return ["afterack wait", gate.name, ...flags].join(" ");
}

function serverOf(page: string): string {
  const { origin, pathname } = new URL(".", page);
  return origin + pathname;
}

/** Backslashes go outside the quotes too, because fish reads them inside. */
function quoted(value: string): string {
  return /^[\w@%+:,./=-]+$/.test(value) ? value : `'${value.replace(/['\\]/g, "'\\$&'")}'`;
}
