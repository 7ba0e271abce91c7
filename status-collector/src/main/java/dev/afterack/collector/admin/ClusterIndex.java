package dev.afterack.collector.admin;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.afterack.collector.wire.EdsClusters;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.StatNames;
import dev.afterack.model.evidence.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds clusters by the name in their stats, which several can share. Proxies that have the same
 * clusters have one index, and so work out what follows from it once.
 */
final class ClusterIndex {
  /**
   * What a poll needs to know of a cluster.
   *
   * @param service the name of its endpoint set; empty if it uses no EDS
   * @param passive whether only EDS and traffic change its hosts, and the usual stats tell of both
   */
  record Cluster(String name, String statName, String service, boolean serves, boolean passive) {
    boolean usesEds() {
      return !service.isEmpty();
    }
  }

  /**
   * What the mere presence of stats says about the serving clusters.
   *
   * @param hidesUpdates whether one that uses EDS has no update counter
   * @param withoutHealth the names of those that have no gauge of healthy hosts
   * @param restless the stat names of those whose hosts can change with no signal
   */
  record Presence(boolean hidesUpdates, List<String> withoutHealth, List<String> restless) {}

  private static final Interner<ClusterIndex> SHARED = Interners.newWeakInterner();
  private static final Interner<Cluster> CLUSTERS = Interners.newWeakInterner();

  static final ClusterIndex EMPTY = of(List.of());

  private final List<Cluster> clusters;
  private final Supplier<ListMultimap<String, Cluster>> byStatName;
  private final Supplier<Set<String>> services;
  private final Cache<StatNames, Presence> presences = CacheBuilder.newBuilder().weakKeys().build();

  private ClusterIndex(List<Cluster> clusters) {
    this.clusters = clusters;
    byStatName = Suppliers.memoize(() -> Multimaps.index(clusters, Cluster::statName));
    services =
        Suppliers.memoize(
            () ->
                clusters.stream()
                    .filter(cluster -> cluster.serves() && cluster.usesEds())
                    .map(Cluster::service)
                    .collect(ImmutableSet.toImmutableSet()));
  }

  static ClusterIndex of(List<Dumped> clusters) {
    return SHARED.intern(new ClusterIndex(clusters.stream().map(ClusterIndex::describe).toList()));
  }

  private static Cluster describe(Dumped cluster) {
    Value tree = cluster.content().tree();
    String service = EdsClusters.serviceName(cluster);
    // A cluster can carry a stats matcher of its own.
    boolean passive =
        !service.isEmpty()
            && !tree.has("health_checks")
            && !tree.has("stats_matcher")
            && !tree.get("metadata").has("typed_filter_metadata");
    return CLUSTERS.intern(
        new Cluster(cluster.name(), statName(tree), service, cluster.phase().serves(), passive));
  }

  static String statName(Value cluster) {
    return Stats.sanitize(cluster.get("alt_stat_name").textOr(cluster.get("name").text()));
  }

  int size() {
    return clusters.size();
  }

  boolean anyUsesEds() {
    return clusters.stream().anyMatch(Cluster::usesEds);
  }

  /** The names of the endpoint sets that serving clusters subscribe to. */
  Set<String> services() {
    return services.get();
  }

  /** True also for a name that no known cluster has. */
  boolean mayUseEds(String statName) {
    List<Cluster> named = byStatName.get().get(statName);
    return named.isEmpty() || named.stream().anyMatch(Cluster::usesEds);
  }

  /** What the clusters with these stat names are called elsewhere; empty if one is unknown. */
  Optional<Set<String>> resolve(Set<String> statNames, Function<Cluster, String> naming) {
    if (!byStatName.get().keySet().containsAll(statNames)) {
      return Optional.empty();
    }
    return Optional.of(
        statNames.stream()
            .flatMap(statName -> byStatName.get().get(statName).stream())
            .map(naming)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet()));
  }

  Presence presenceIn(Stats stats) {
    return presences.asMap().computeIfAbsent(stats.names(), names -> findPresence(stats));
  }

  private Presence findPresence(Stats stats) {
    boolean hidesUpdates = false;
    List<String> withoutHealth = new ArrayList<>();
    List<String> restless = new ArrayList<>();
    for (Cluster cluster : clusters) {
      if (cluster.serves()) {
        String scope = "cluster." + cluster.statName();
        hidesUpdates |= cluster.usesEds() && !stats.has(scope + ".update_attempt");
        if (!stats.has(scope + ".membership_healthy")) {
          withoutHealth.add(cluster.name());
        }
        if (!cluster.passive() || stats.has(scope + "." + Signals.CONNECTIONS)) {
          restless.add(cluster.statName());
        }
      }
    }
    return new Presence(hidesUpdates, List.copyOf(withoutHealth), List.copyOf(restless));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClusterIndex that && clusters.equals(that.clusters);
  }

  @Override
  public int hashCode() {
    return clusters.hashCode();
  }
}
