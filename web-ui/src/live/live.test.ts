import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";
import { followEvents } from "./events";

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a storm gives one refresh a second, and one after its end", () => {
  const times: number[] = [];
  let now = 0;
  const refresh = coalesce(() => times.push(now));
  for (; now < 6000; now++) {
    if (now < 2000) refresh.ask();
    vi.advanceTimersByTime(1);
  }
  expect(times).toEqual([99, 1099, 2099]);
});

function follow() {
  const streams: ReadableStreamDefaultController[] = [];
  vi.stubGlobal("fetch", async (_: string, { signal }: { signal: AbortSignal }) => {
    const start = (stream: ReadableStreamDefaultController) => {
      streams.push(stream);
      signal.addEventListener("abort", () => stream.error(signal.reason));
    };
    return new Response(new ReadableStream({ start }));
  });
  const heard: (boolean | "changed")[] = [];
  const stop = new AbortController();
  followEvents(
    { streaming: (open) => heard.push(open), changed: () => heard.push("changed") },
    stop.signal,
  );
  const send = async (text: string) => {
    streams.at(-1)?.enqueue(new TextEncoder().encode(text));
    await vi.advanceTimersByTimeAsync(0);
  };
  return { streams, heard, stop, send };
}

test("an event counts once it is whole, and a heartbeat does not", async () => {
  const { heard, send } = follow();
  await send(": alive\n\nid: 7\n\nda");
  expect(heard).toEqual([]);
  await send("ta: {}\n\n");
  expect(heard).toEqual([true, "changed"]);
});

test("a stream that falls silent is replaced, until it is stopped", async () => {
  const { streams, heard, stop, send } = follow();
  await send("event: ready\ndata: {}\n\n");
  await vi.advanceTimersByTimeAsync(20_000);
  await send(": alive\n\n");
  await vi.advanceTimersByTimeAsync(20_000);
  expect(streams).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(7000);
  expect(heard).toEqual([true, "changed", false, "changed"]);
  expect(streams).toHaveLength(2);
  stop.abort();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(streams).toHaveLength(2);
});
