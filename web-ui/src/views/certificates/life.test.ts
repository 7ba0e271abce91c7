import { expect, test } from "vitest";
import { lifeLeft } from "./life";

const term = { notBefore: "2030-01-01T00:00:00Z", notAfter: "2030-04-11T00:00:00Z" };

test.each([
  ["valid", "2030-01-26T00:00:00Z", 0.75, "75 days left"],
  ["expiring", "2030-04-10T00:00:00Z", 0.01, "1d 0h left"],
  ["expired", "2030-04-11T03:00:00Z", 0, "3h 0m ago"],
  ["not-yet-valid", "2029-12-31T23:55:00Z", 1, "for 5m"],
  // The browser's clock is ahead of the server's.
  ["expiring", "2030-04-12T00:00:00Z", 0, "0s left"],
] as const)("%s at %s", (validity, now, share, words) => {
  expect(lifeLeft({ ...term, validity }, Date.parse(now))).toEqual({ share, words });
});
