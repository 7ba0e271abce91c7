import { afterEach, expect, test, vi } from "vitest";
import { get } from "./client";
import { keepToken } from "./token";

afterEach(() => vi.unstubAllGlobals());

function answerWith(body: string, status: number) {
  const fetch = vi.fn(async () => new Response(body, { status }));
  vi.stubGlobal("fetch", fetch);
  return fetch;
}

test("asks relative to the page, with the token in a header", async () => {
  const fetch = answerWith('{"proxies": 3}', 200);
  keepToken("open-sesame");
  expect(await get("summary")).toEqual({ proxies: 3 });
  expect(fetch).toHaveBeenCalledWith(
    "api/v1/summary",
    expect.objectContaining({ headers: { Authorization: "Bearer open-sesame" } }),
  );
});

test.each([
  [400, '{"detail": "verdict: bad (expected: ok)"}', "verdict: bad (expected: ok)"],
  [502, "<h1>Bad Gateway</h1>", "HTTP 502"],
  [200, "<h1>Sign in</h1>", "The answer is not JSON"],
])("a %d with %s is an error", async (status, body, message) => {
  answerWith(body, status);
  await expect(get("summary")).rejects.toMatchObject({ status, message });
});

test("no answer is an error without a status", async () => {
  vi.stubGlobal("fetch", () => Promise.reject(new TypeError()));
  await expect(get("summary")).rejects.toMatchObject({ status: null });
});
