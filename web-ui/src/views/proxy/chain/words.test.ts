import { expect, test } from "vitest";
import { nameLines } from "./words";

test("a name that fits is left alone", () => {
  expect(nameLines("a.b.svc.cluster.local", 25)).toEqual(["a.b.svc.cluster.local"]);
});

test("an Istio cluster keeps its port, subset, service and namespace", () => {
  expect(nameLines("outbound|9080|v1|reviews.bookinfo.svc.cluster.local", 25)).toEqual([
    "outbound|9080|v1|",
    "reviews.bookinfo…",
  ]);
});

test("a very long name keeps both ends, and whole letters", () => {
  const lines = nameLines(`start${"😀".repeat(200)}end`, 25);
  expect(lines.map((line) => [...line].length)).toEqual([25, 25]);
  expect(lines.join("")).toMatch(/^start(😀)+…(😀)+end$/u);
});
