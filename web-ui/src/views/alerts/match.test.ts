import { expect, test } from "vitest";
import { globMatches } from "./match";

test.each([
  ["*", "proxy", true],
  ["cluster/shop", "cluster/shop", true],
  ["cluster/shop", "cluster/shop-2", false],
  ["cluster/a.c", "cluster/abc", false],
  ["*/shop-*", "route/shop-v2", true],
  ["cluster/a*a", "cluster/a", false],
  ["route/*b*a", "route/ab", false],
])("%s against %s is %s", (pattern, text, matches) => {
  expect(globMatches(pattern, text)).toBe(matches);
});
