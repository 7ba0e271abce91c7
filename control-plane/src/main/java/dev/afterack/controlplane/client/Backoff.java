package dev.afterack.controlplane.client;

import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double, with jitter so that many clients do not return at once. */
final class Backoff {
  private static final long FIRST_MILLIS = 200;
  private static final long LONGEST_MILLIS = 10_000;

  private long millis = FIRST_MILLIS;

  long nextMillis() {
    long pause = ThreadLocalRandom.current().nextLong(millis / 2, millis + 1);
    millis = Math.min(2 * millis, LONGEST_MILLIS);
    return pause;
  }

  void reset() {
    millis = FIRST_MILLIS;
  }
}
