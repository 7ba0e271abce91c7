import { useEffect } from "preact/hooks";

/** Calls `tick` periodically while the tab is visible, and at once when it becomes so. */
export function useTicks(tick: () => void, periodMillis: number, enabled = true): void {
  useEffect(() => {
    if (!enabled) return;
    const tickIfVisible = () => document.hidden || tick();
    const timer = setInterval(tickIfVisible, periodMillis);
    document.addEventListener("visibilitychange", tickIfVisible);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", tickIfVisible);
    };
  }, [tick, periodMillis, enabled]);
}
