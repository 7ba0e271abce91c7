import { useEffect, useState } from "preact/hooks";
import { useTicks } from "../useTicks";
import { coalesce } from "./coalesce";
import { followEvents } from "./events";

/** For what has no event: the age of evidence, sources, and gates that open with time. */
const SLOW_MILLIS = 5000;
const WITHOUT_EVENTS_MILLIS = 2000;

interface Conditions {
  enabled: boolean;
  /** False while the store is failing, since an event waits until it is written. */
  eventsFlow: boolean;
}

/**
 * Calls `refresh` whenever the page may be out of date. Returns whether that is by events, or
 * undefined while the stream is first being opened.
 */
export function useLive(refresh: () => void, { enabled, eventsFlow }: Conditions) {
  const [streaming, setStreaming] = useState<boolean>();
  // A browser has six connections to a server for all its tabs, so a hidden tab holds none.
  const following = useVisible() && enabled;
  useEffect(() => {
    if (!following) return;
    const stop = new AbortController();
    const refreshSoon = coalesce(refresh);
    followEvents({ streaming: setStreaming, changed: refreshSoon.ask }, stop.signal);
    return () => {
      stop.abort();
      refreshSoon.cancel();
      setStreaming(undefined);
    };
  }, [following, refresh]);
  const byEvents = streaming && eventsFlow;
  useTicks(refresh, byEvents ? SLOW_MILLIS : WITHOUT_EVENTS_MILLIS, enabled);
  return byEvents;
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const follow = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", follow);
    return () => document.removeEventListener("visibilitychange", follow);
  }, []);
  return visible;
}
