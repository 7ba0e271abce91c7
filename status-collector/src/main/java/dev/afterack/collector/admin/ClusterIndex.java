package dev.afterack.collector.admin;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.afterack.collector.wire.EdsClusters;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Stats;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds clusters by the name in their stats, which several can share. */
final class ClusterIndex {
  private final ListMultimap<String, Dumped> byStatName;

  ClusterIndex(List<Dumped> clusters) {
    byStatName = Multimaps.index(clusters, ClusterIndex::statName);
  }

  static String statName(Dumped cluster) {
    return statName(cluster.content().tree());
  }

  static String statName(Value cluster) {
    return Stats.sanitize(cluster.get("alt_stat_name").textOr(cluster.get("name").text()));
  }

  static boolean usesEds(Dumped cluster) {
    return !EdsClusters.serviceName(cluster).isEmpty();
  }

  /** True also for a name that no known cluster has. */
  boolean mayUseEds(String statName) {
    List<Dumped> clusters = byStatName.get(statName);
    return clusters.isEmpty() || clusters.stream().anyMatch(ClusterIndex::usesEds);
  }

  /** What the clusters with these stat names are called elsewhere; empty if one is unknown. */
  Optional<Set<String>> resolve(Set<String> statNames, Function<Dumped, String> naming) {
    if (!byStatName.keySet().containsAll(statNames)) {
      return Optional.empty();
    }
    return Optional.of(
        statNames.stream()
            .flatMap(statName -> byStatName.get(statName).stream())
            .map(naming)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet()));
  }
}
