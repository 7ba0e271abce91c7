package dev.afterack.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The settings that a verdict depends on.
 *
 * @param interval the time between polls
 * @param grace how long something may be on its way before that is a fault
 * @param overrides the first that covers a finding applies; narrow them with {@link #forProxy}
 */
public record Policy(Duration interval, Duration grace, List<SeverityOverride> overrides) {
  private static final int FRESH_INTERVALS = 3;

  public Policy {
    overrides = List.copyOf(overrides);
  }

  public Policy(Duration interval, Duration grace) {
    this(interval, grace, List.of());
  }

  /** How long evidence counts. */
  public Duration freshness() {
    return interval.multipliedBy(FRESH_INTERVALS);
  }

  /** The same, with only the overrides that select a proxy with these labels. */
  public Policy forProxy(Map<String, String> labels) {
    return new Policy(
        interval,
        grace,
        overrides.stream().filter(override -> override.proxies().matches(labels)).toList());
  }
}
