import { expect, test } from "vitest";
import { type Change, cellsOf, type Level, type Span, spansOf } from "./spans";

const MINUTE = 60_000;

function change(minute: number, from: Level | null, to: Level | null): Change {
  const at = new Date(minute * MINUTE).toISOString();
  return { at, from, to, proxy: "edge", code: null, resource: { type: "proxy", name: "" } };
}

function strip(
  changes: Change[],
  knownSince = Number.NEGATIVE_INFINITY,
  gaps: Span[] = [],
): string {
  return cellsOf(spansOf(changes), { now: 60 * MINUTE, knownSince, gaps })
    .map((level) => level?.[0] ?? ".")
    .join("");
}

test("a flap of seconds shows, and so does a gap in polling", () => {
  const changes = [
    change(56, "unknown", "ok"),
    change(50, "ok", "unknown"),
    change(10.6, "failing", "ok"),
    change(10.5, "ok", "failing"),
  ];
  expect(strip(changes)).toBe("ooooofooooooooooooooooooouuuoo");
});

test("nothing is drawn before a proxy was watched, or before the history that was read", () => {
  expect(strip([change(54, null, "ok")])).toBe(`${".".repeat(27)}ooo`);
  expect(strip([change(58, "ok", "failing")], 56 * MINUTE)).toBe(`${".".repeat(28)}of`);
});

test("a time when Afterack was stopped is a gap, whatever came before it", () => {
  const gaps: Span[] = [{ level: "unknown", start: 51 * MINUTE, end: 57 * MINUTE }];
  expect(strip([change(48, null, "ok")], 0, gaps).slice(-6)).toBe("ouuuuo");
  expect(strip([change(48, null, "failing")], 0, gaps).slice(-6)).toBe("ffuuff");
});

test("a change that is ahead of the browser's clock is in the last cell", () => {
  expect(strip([change(63, "ok", "failing")])).toBe(`${"o".repeat(29)}f`);
});
