package dev.afterack.server.history;

import java.time.Duration;

/**
 * The store's fixed limits and timers, which tests shrink.
 *
 * @param bufferBytes how much may wait behind the transaction under way
 * @param sweepRows how many rows of a table retention changes in one transaction
 * @param slowAfter how long a write may take before that is trouble
 */
record Tuning(
    long bufferBytes, Duration retryPause, Duration sweepPause, int sweepRows, Duration slowAfter) {
  static final Tuning DEFAULT =
      new Tuning(
          32L << 20, Duration.ofSeconds(1), Duration.ofMinutes(1), 1_000, Duration.ofSeconds(5));
}
