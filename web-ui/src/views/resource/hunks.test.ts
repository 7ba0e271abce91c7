import { expect, test } from "vitest";
import { hunksOf } from "./hunks";

const lines = Array.from({ length: 40 }, (_, i) => `line ${i}`);

test("a change keeps three lines on each side, and the rest is folded", () => {
  const hunks = hunksOf(lines, lines.with(20, "new"));
  expect(
    hunks.map((hunk) => `${hunk.folded ? "f" : hunk.lines[0]?.sign}${hunk.lines.length}`),
  ).toEqual(["f17", " 3", "-1", "+1", " 3", "f16"]);
});

test("each side can be read back from the hunks", () => {
  const live = lines.toSpliced(2, 1).toSpliced(7, 0, "a", "b").with(-1, "z");
  const all = hunksOf(lines, live).flatMap((hunk) => hunk.lines);
  expect(all.filter(({ sign }) => sign !== "+").map(({ text }) => text)).toEqual(lines);
  expect(all.filter(({ sign }) => sign !== "-").map(({ text }) => text)).toEqual(live);
});
