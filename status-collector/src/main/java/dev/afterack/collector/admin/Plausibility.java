package dev.afterack.collector.admin;

import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.StatsMatcher;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds answers that are well-formed and cannot be Envoy's whole answer, such as an empty page from
 * a gateway. They would pass for "there are none".
 */
final class Plausibility {
  /** Stats that last as long as the process, or as its parent of a hot restart. */
  private static final List<String> LASTING =
      List.of("cluster_manager.", "listener_manager.", "server.");

  private Plausibility() {}

  /** The page that lacks something, if any. {@code before} is of the same process. */
  static Optional<String> incompletePage(@Nullable Mirror before, Mirror now) {
    if (lacksStats(before == null ? null : before.stats, now) || lacksVersions(now)) {
      return Optional.of(AdminPaths.STATS);
    }
    return lacksHosts(now) ? Optional.of(AdminPaths.HOSTS_AS_TEXT) : Optional.empty();
  }

  private static boolean lacksStats(@Nullable Stats before, Mirror now) {
    Stats stats = now.stats;
    if (stats == null || (before != null && before.names().equals(stats.names()))) {
      return false;
    }
    if (before != null) {
      return !LASTING.stream().flatMap(scope -> before.names(scope).stream()).allMatch(stats::has);
    }
    return keepsAllStats(now) && LASTING.stream().allMatch(scope -> stats.names(scope).isEmpty());
  }

  /** A hot-restarted Envoy may have inherited the counter. */
  private static boolean lacksVersions(Mirror now) {
    return now.versions.isEmpty()
        && now.stats != null
        && now.stats.value("listener_manager.lds.update_success") > 0
        && !now.owed.has(Part.VERSIONS)
        && now.process.restartEpoch() == 0
        && now.process.isAtLeast(1, 24)
        && keepsAllStats(now);
  }

  private static boolean keepsAllStats(Mirror mirror) {
    return mirror.process.bootstrap() != null && StatsMatcher.of(mirror.process).admitsEverything();
  }

  /** A cluster of the bootstrap is never removed. */
  private static boolean lacksHosts(Mirror now) {
    List<Dumped> clusters = now.entries(Part.CLUSTERS);
    return now.hosts != null
        && now.hosts.isEmpty()
        && now.state == ServerState.LIVE
        && !clusters.isEmpty()
        && clusters.get(0).phase() == Dumped.Phase.STATIC;
  }
}
