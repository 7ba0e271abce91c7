/** The transitions of one push arrive close together. */
const GATHER_MILLIS = 100;
const GAP_MILLIS = 1000;

/** Runs `action` soon after each `ask`, and at most once a second. */
export function coalesce(action: () => void): { ask(): void; cancel(): void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastRun = Number.NEGATIVE_INFINITY;
  const run = () => {
    timer = undefined;
    lastRun = performance.now();
    action();
  };
  return {
    ask() {
      timer ??= setTimeout(run, Math.max(GATHER_MILLIS, lastRun + GAP_MILLIS - performance.now()));
    },
    cancel: () => clearTimeout(timer),
  };
}
