import { expect, test } from "vitest";
import { layOut, WIDTH } from "./layout";
import type { Chain } from "./types";

function chain(ids: string[], ...links: [string, string][]): Chain {
  return {
    focus: null,
    intended: false,
    nodes: [],
    folds: ids.map((id) => ({
      id,
      kind: id.replace(/\/.*/, ""),
      count: 2,
      faults: 0,
      fault: null,
    })),
    links: links.map(([from, to]) => ({ from, to, use: "needs", fault: null })),
  };
}

test("clusters share a column, whether routed, proxied by TCP or unused", () => {
  const { corners } = layOut(
    chain(
      ["listener/a", "filters/a", "route/a", "cluster/http", "cluster/tcp", "cluster/unused"],
      ["listener/a", "filters/a"],
      ["filters/a", "route/a"],
      ["route/a", "cluster/http"],
      ["filters/a", "cluster/tcp"],
    ),
  );
  const columns = ["http", "tcp", "unused"].map((name) => corners.get(`cluster/${name}`)?.x);
  expect(new Set(columns).size).toBe(1);
  expect(columns[0]).toBeGreaterThan(3 * WIDTH);
});

test("a loop through an internal listener leaves the listener first", () => {
  const { corners, lines } = layOut(
    chain(["listener/a", "cluster/a"], ["listener/a", "cluster/a"], ["cluster/a", "listener/a"]),
  );
  expect(corners.get("listener/a")?.x).toBeLessThan(WIDTH);
  expect(corners.get("cluster/a")?.x).toBeLessThan(2 * WIDTH);
  expect(lines.size).toBe(2);
});
