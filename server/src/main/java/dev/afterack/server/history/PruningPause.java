package dev.afterack.server.history;

import dev.afterack.model.ClockSteps;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.LongSupplier;

/**
 * Holds pruning back after the clock has leapt forward: a clock can be set right again, and deleted
 * history cannot. For one thread.
 */
final class PruningPause {
  static final Duration LENGTH = Duration.ofDays(1);
  private static final Duration LEAP = Duration.ofHours(1);

  private final ClockSteps steps;
  private final LongSupplier nanos;
  private long untilNanos;

  PruningPause(InstantSource clock, LongSupplier nanos) {
    this.steps = new ClockSteps(clock, nanos);
    this.nanos = nanos;
    this.untilNanos = nanos.getAsLong();
  }

  boolean holds() {
    if (steps.take().compareTo(LEAP) > 0) {
      untilNanos = nanos.getAsLong() + LENGTH.toNanos();
    }
    return untilNanos - nanos.getAsLong() > 0;
  }
}
