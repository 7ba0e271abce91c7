import { expect, test } from "vitest";
import { type Change, cellsOf, type Level, spansOf } from "./spans";

const MINUTE = 60_000;

function change(minute: number, from: Level | null, to: Level | null): Change {
  const at = new Date(minute * MINUTE).toISOString();
  return { at, from, to, proxy: "edge", code: null, resource: { type: "proxy", name: "" } };
}

function strip(changes: Change[], knownSince = Number.NEGATIVE_INFINITY): string {
  return cellsOf(spansOf(changes), 60 * MINUTE, knownSince)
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

test("a change that is ahead of the browser's clock is in the last cell", () => {
  expect(strip([change(63, "ok", "failing")])).toBe(`${"o".repeat(29)}f`);
});
