package dev.afterack.model;

import java.time.Duration;

/**
 * The settings that a verdict depends on.
 *
 * @param interval the time between polls
 * @param grace how long something may be on its way before that is a fault
 */
public record Policy(Duration interval, Duration grace) {
  private static final int FRESH_INTERVALS = 3;

  /** How long evidence counts. */
  public Duration freshness() {
    return interval.multipliedBy(FRESH_INTERVALS);
  }
}
