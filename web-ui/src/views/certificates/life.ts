import { count, duration } from "../../format";
import type { Certificate } from "./types";

const DAY = 86_400_000;

/** The share of its lifetime that is left, from 0 to 1, and that time in words. */
export function lifeLeft(
  { notBefore, notAfter, validity }: Omit<Certificate, "serial" | "names" | "nameCount">,
  now: number,
) {
  const [start, end] = [Date.parse(notBefore), Date.parse(notAfter)];
  if (validity === "expired") return { share: 0, words: `${span(now - end)} ago` };
  if (validity === "not-yet-valid") return { share: 1, words: `for ${span(start - now)}` };
  const share = Math.min(1, Math.max(0, (end - now) / Math.max(1, end - start)));
  return { share, words: `${span(end - now)} left` };
}

function span(millis: number): string {
  return millis < 10 * DAY ? duration(millis) : `${count(Math.floor(millis / DAY))} days`;
}
