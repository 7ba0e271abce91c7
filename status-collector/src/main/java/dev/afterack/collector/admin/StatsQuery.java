package dev.afterack.collector.admin;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.afterack.model.evidence.EnvoyProcess;

/**
 * The filter for all the stats that a poll needs of one process, and the requests that carry it.
 */
record StatsQuery(String filter, String whole, String gauges, String counters) {
  private static final Interner<StatsQuery> SHARED = Interners.newWeakInterner();

  /** Matches the signals and whatever {@code others} matches. */
  static StatsQuery of(EnvoyProcess process, String others) {
    String filter = Signals.filter(process, others);
    String path = AdminPaths.stats(filter);
    return SHARED.intern(
        new StatsQuery(filter, path, path + "&type=Gauges", path + "&type=Counters"));
  }
}
