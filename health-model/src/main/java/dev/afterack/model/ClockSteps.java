package dev.afterack.model;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/**
 * Notices that a clock was set, or that its machine has slept, by holding it against one that only
 * counts. Thread-safe.
 */
public final class ClockSteps {
  /** A smaller step goes unnoticed. */
  public static final Duration LEAST = Duration.ofSeconds(1);

  private final InstantSource clock;
  private final LongSupplier nanos;
  private volatile Instant origin;

  public ClockSteps(InstantSource clock, LongSupplier nanos) {
    this.clock = clock;
    this.nanos = nanos;
    this.origin = readOrigin();
  }

  /** Whether the clock has stepped since the last {@link #take}. */
  public boolean isPending() {
    return isStep(Duration.between(origin, readOrigin()));
  }

  /** How far the clock has stepped since the last call; zero if it has not. */
  public synchronized Duration take() {
    Instant now = readOrigin();
    Duration moved = Duration.between(origin, now);
    origin = now;
    return isStep(moved) ? moved : Duration.ZERO;
  }

  private static boolean isStep(Duration moved) {
    return moved.abs().compareTo(LEAST) >= 0;
  }

  /** What the clock would have shown when the count was zero. */
  private Instant readOrigin() {
    while (true) {
      long before = nanos.getAsLong();
      Instant time = clock.instant();
      // A pause between the two readings would look like a step.
      if (nanos.getAsLong() - before < LEAST.toNanos() / 10) {
        return time.minusNanos(before);
      }
    }
  }
}
