import { expect, test } from "vitest";
import type { Summary } from "../../api/types";
import { headline } from "./headline";

function fleet(proxies: number, verdicts: Summary["verdicts"], sourcesFailing = 0): Summary {
  return {
    proxies,
    verdicts,
    sourcesFailing,
    syncs: {},
    problems: {},
    ackedNotInEffect: 0,
    evidenceAt: null,
    interval: "",
    version: "",
    storeError: null,
    alertsFiring: 0,
    receiversFailing: 0,
    config: { loadedAt: "", error: null, restartNeeded: [] },
  };
}

test("the worst verdict leads", () => {
  expect(headline(fleet(9, { ok: 4, unknown: 3, failing: 2 })).text).toBe(
    "2 of 9 proxies are failing",
  );
  expect(headline(fleet(9, { ok: 4, unknown: 1, warning: 4 })).text).toBe(
    "1 of 9 proxies cannot be seen",
  );
});

test("all is well when every proxy is ok", () => {
  expect(headline(fleet(3, { ok: 3, failing: 0 }))).toEqual({
    verdict: "ok",
    text: "No problems on 3 proxies",
  });
});

test.each([
  ["no proxies", fleet(0, {})],
  ["an unknown proxy", fleet(3, { ok: 2, unknown: 1 })],
  ["a verdict that this page does not know", fleet(3, { ok: 2 })],
  ["a failing source", fleet(3, { ok: 3 }, 1)],
])("%s is never good news", (_, summary) => {
  expect(headline(summary).verdict).toBe("unknown");
});
