import { expect, test } from "vitest";
import { GATES, type Gate } from "./gates";
import { gateUrl, livePath, takes, waitCommand } from "./question";

const PAGE = "https://user:secret@ops.example/tools/afterack/index.html?x=1#/gates?gate=a/b";
const [traffic, effective, , readiness] = GATES as [Gate, Gate, Gate, Gate];

test("a URL keeps the prefix, and nothing else of the page's", () => {
  expect(gateUrl(PAGE, traffic, new URLSearchParams({ min: "95%", wait: "30s" }))).toBe(
    "https://ops.example/tools/afterack/gates/traffic?min=95%25&wait=30s",
  );
});

test("the page's own request is not held, and is never a 503", () => {
  expect(livePath(traffic, new URLSearchParams("wait=30s&proxy=a"))).toBe(
    "/gates/traffic?proxy=a&always200=true&failures=50",
  );
});

test("a command spells flags as the command line does, and quotes values", () => {
  const question = new URLSearchParams({ changedSince: "1", contains: "it's $HOME\\", wait: "2m" });
  expect(waitCommand(PAGE, effective, question)).toBe(
    "afterack wait effective --server=https://ops.example/tools/afterack/ --changed-since=1" +
      " --contains='it'\\''s $HOME'\\\\'' --timeout=2m",
  );
});

test("there is no command for readiness, or with a control character", () => {
  expect(waitCommand(PAGE, readiness, new URLSearchParams())).toBeNull();
  expect(waitCommand(PAGE, effective, new URLSearchParams({ contains: "a\u0003b" }))).toBeNull();
});

test("a gate takes only its own parameters", () => {
  expect(takes(traffic, "selector", "a=b")).toBe(true);
  expect(takes(traffic, "contains", "a")).toBe(false);
  expect(takes(traffic, "wait", "forever")).toBe(false);
});
