package dev.afterack.server.replicas;

import java.time.Duration;

/**
 * The timers of replicas, which follow from the polling interval.
 *
 * @param beat how often a replica renews its lease and is heard from
 * @param silence after how long without a word its proxies are unknown to the others
 * @param lease after how long without a renewal they are taken over
 */
record Timing(Duration beat, Duration silence, Duration lease) {
  static Timing of(Duration interval) {
    long millis = interval.toMillis();
    return new Timing(
        within(millis / 4, 100, 1_000),
        within(millis, 1_500, 4_000),
        within(millis * 3 / 2, 2_000, 15_000));
  }

  private static Duration within(long millis, long least, long most) {
    return Duration.ofMillis(Math.max(least, Math.min(most, millis)));
  }
}
