import type { Summary, Verdict } from "../../api/types";
import { proxyCount, share } from "../../format";

const PHRASES: [Verdict, one: string, many: string][] = [
  ["failing", "is failing", "are failing"],
  ["unknown", "cannot be seen", "cannot be seen"],
  ["warning", "has warnings", "have warnings"],
  ["converging", "is still applying config", "are still applying config"],
];

/** The fleet in one sentence. It is good news only when every proxy is known to be ok. */
export function headline(summary: Summary): { verdict: Verdict; text: string } {
  const { proxies, verdicts, sourcesFailing } = summary;
  for (const [verdict, one, many] of PHRASES) {
    const part = verdicts[verdict] ?? 0;
    if (part > 0) return { verdict, text: `${share(part, proxies)} ${part === 1 ? one : many}` };
  }
  if (proxies === 0) return { verdict: "unknown", text: "No proxy has these labels" };
  const ok = verdicts.ok ?? 0;
  if (ok === 0 || ok < proxies) return { verdict: "unknown", text: `${share(ok, proxies)} ok` };
  if (sourcesFailing > 0) {
    return {
      verdict: "unknown",
      text: `No problems on ${proxyCount(ok)}, but some evidence is missing`,
    };
  }
  return { verdict: "ok", text: `No problems on ${proxyCount(ok)}` };
}
