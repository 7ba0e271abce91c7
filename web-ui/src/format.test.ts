import { expect, test } from "vitest";
import { duration, share } from "./format";

test.each([
  [-5, "0s"],
  [59.9, "59s"],
  [60, "1m"],
  [3599, "59m"],
  [3900, "1h 5m"],
  [187_200, "2d 4h"],
])("%d seconds read as %s", (seconds, text) => {
  expect(duration(seconds * 1000)).toBe(text);
});

test("a share has its denominator", () => {
  expect(share(3, 2400)).toBe("3 of 2,400 proxies");
  expect(share(1, 1)).toBe("1 of 1 proxy");
});
