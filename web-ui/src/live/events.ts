import { authorization } from "../api/client";

/** The server sends a heartbeat every 10 seconds. */
const SILENCE_MILLIS = 25_000;
const FIRST_RETRY_MILLIS = 1000;
const LAST_RETRY_MILLIS = 8000;

export interface Listener {
  /** The stream opened, or it ended or could not be opened. */
  streaming(open: boolean): void;
  /** What the API answers may have changed. */
  changed(): void;
}

/**
 * Follows the event stream, and reconnects until `stop`. EventSource cannot send the token. There
 * is no need to resume: every `ready` counts as a change, so the page is then read afresh.
 */
export async function followEvents(listener: Listener, stop: AbortSignal): Promise<void> {
  let retry = FIRST_RETRY_MILLIS;
  while (!stop.aborted) {
    let open = false;
    await readStream(stop, () => {
      if (!open) listener.streaming(true);
      open = true;
      listener.changed();
    }).catch(() => {});
    if (stop.aborted) return;
    listener.streaming(false);
    if (open) {
      retry = FIRST_RETRY_MILLIS;
      // The refetch finds out whether the server is lost, or only the stream.
      listener.changed();
    }
    await new Promise((resolve) => setTimeout(resolve, retry));
    retry = Math.min(retry * 2, LAST_RETRY_MILLIS);
  }
}

async function readStream(stop: AbortSignal, onEvents: () => void): Promise<void> {
  const request = new AbortController();
  const abort = () => request.abort();
  stop.addEventListener("abort", abort);
  let silence = setTimeout(abort, SILENCE_MILLIS);
  try {
    const response = await fetch("api/v1/events", {
      headers: authorization(),
      cache: "no-store",
      signal: request.signal,
    });
    if (!response.ok || !response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(abort, SILENCE_MILLIS);
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop() ?? "";
      if (lines.some((line) => line.startsWith("data:"))) onEvents();
    }
  } finally {
    clearTimeout(silence);
    stop.removeEventListener("abort", abort);
  }
}
