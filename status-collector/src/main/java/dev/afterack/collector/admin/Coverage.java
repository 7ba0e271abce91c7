package dev.afterack.collector.admin;

import com.google.common.collect.Sets;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.StatsMatcher;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides what to read although no signal moved, because a change there might move none. */
final class Coverage {
  /** An answer of this size costs Envoy a few milliseconds. */
  private static final long SMALL_BYTES = 100_000;

  /** The hosts of fewer might have become a small answer, which only reading them all shows. */
  private static final int MANY_CLUSTERS = 150;

  private static final List<String> LISTENER_SIGNALS =
      Stream.of(
              "lds.update_attempt",
              "lds.update_success",
              "listener_added",
              "listener_removed",
              "total_listeners_warming",
              "total_listeners_draining",
              "total_filter_chains_draining")
          .map(leaf -> "listener_manager." + leaf)
          .toList();
  private static final List<String> CLUSTER_SIGNALS =
      Stream.of("cds.update_attempt", "cluster_added", "cluster_modified", "cluster_removed")
          .map(leaf -> "cluster_manager." + leaf)
          .toList();

  private Coverage() {}

  /** The parts whose signals this Envoy may not keep. */
  static Set<Part> hidden(Mirror mirror) {
    Stats stats = mirror.stats;
    if (stats == null) {
      return EnumSet.range(Part.LISTENERS, Part.CERTS);
    }
    StatsMatcher matcher = StatsMatcher.of(mirror.process);
    Set<Part> hidden = EnumSet.noneOf(Part.class);
    if (!matcher.admitsEverything()) {
      // Their stats' names cannot all be foreseen, so any matcher might hide some.
      hidden.addAll(
          EnumSet.of(Part.EXTENSIONS, Part.SCOPES, Part.ROUTES, Part.SECRETS, Part.CERTS));
    }
    if (!LISTENER_SIGNALS.stream().allMatch(matcher::admits)) {
      hidden.add(Part.LISTENERS);
    }
    if (!countsClusters(mirror)) {
      hidden.add(Part.CLUSTERS);
    }
    if (!mirror.hasDump(Part.CLUSTERS)) {
      hidden.add(Part.HOSTS);
    }
    // A cluster can carry a matcher of its own, so look for the stats themselves.
    ClusterIndex.Presence presence = mirror.clusters.presenceIn(stats);
    if (presence.withoutHealth().stream().anyMatch(cluster -> hasHosts(mirror, cluster))) {
      hidden.add(Part.HOSTS);
    }
    if (presence.hidesUpdates()) {
      hidden.addAll(EnumSet.of(Part.ENDPOINT_SETS, Part.HOSTS));
    }
    return hidden;
  }

  private static boolean hasHosts(Mirror mirror, String cluster) {
    return mirror.hosts != null && !mirror.hosts.getOrDefault(cluster, List.of()).isEmpty();
  }

  /** Whether the stats tell of every cluster that is added or removed. */
  static boolean countsClusters(Mirror mirror) {
    return mirror.stats != null
        && CLUSTER_SIGNALS.stream().allMatch(StatsMatcher.of(mirror.process)::admits);
  }

  /** The hidden parts that not even the traffic from the ADS server tells of. */
  static Set<Part> blind(Mirror mirror) {
    Set<Part> blind = new HashSet<>(mirror.hidden);
    boolean seesAds = mirror.stats != null && mirror.stats.has(Signals.adsTraffic(mirror.process));
    // Subscriptions also end when warming or draining does, which only the managers' stats show.
    if (blind.isEmpty()
        || !seesAds
        || blind.contains(Part.LISTENERS)
        || blind.contains(Part.CLUSTERS)) {
      return blind;
    }
    Set<Part> covered = EnumSet.of(Part.EXTENSIONS, Part.SCOPES, Part.ROUTES);
    if (StatsMatcher.of(mirror.process).admits("cluster_manager.cluster_updated")) {
      covered.add(Part.ENDPOINT_SETS);
    }
    covered.removeAll(mirror.subscriptions().outsideAds());
    blind.removeAll(covered);
    return blind;
  }

  static Work everyPoll(Mirror mirror) {
    Work work = new Work();
    for (Part part : Sets.union(mirror.blind, EnumSet.of(Part.HOSTS, Part.CERTS))) {
      if (isSmall(mirror, part) && !isUnused(mirror, part)) {
        work.add(part);
      }
    }
    for (Part part : List.of(Part.LISTENERS, Part.CLUSTERS, Part.SECRETS)) {
      if (mirror.isWarming(part)) {
        work.add(part);
      }
    }
    return work;
  }

  static Work onSlowTimer(Mirror mirror) {
    Work work = new Work().add(mirror.blind).add(Part.CERTS);
    for (Part part : Part.dumps()) {
      // Generic secrets rotate, configs expire, and both outlive a cluster, with no signal.
      boolean drifts = part == Part.SECRETS || part == Part.EXTENSIONS;
      if (!mirror.hasDump(part) || (drifts && !mirror.entries(part).isEmpty())) {
        work.add(part);
      }
    }
    return work;
  }

  /**
   * The stat names of the clusters whose hosts can have changed with no signal; empty if any might.
   * The others take their hosts from EDS, check none, and have never opened a connection.
   */
  static Optional<List<String>> restlessClusters(Mirror mirror) {
    Stats stats = mirror.stats;
    return stats == null
            || mirror.clusters.size() < MANY_CLUSTERS
            || mirror.hidden.contains(Part.HOSTS)
            || !StatsMatcher.of(mirror.process).admitsEverything()
        ? Optional.empty()
        : Optional.of(mirror.clusters.presenceIn(stats).restless());
  }

  static boolean isSmall(Mirror mirror, Part part) {
    return mirror.sizes.getOrDefault(part, 0L) <= SMALL_BYTES;
  }

  /** Even an empty section makes Envoy walk all the others. */
  private static boolean isUnused(Mirror mirror, Part part) {
    return (part == Part.EXTENSIONS || part == Part.SCOPES || part == Part.SECRETS)
        && mirror.hasDump(part)
        && mirror.entries(part).isEmpty()
        && !mirror.subscriptions().all().contains(part);
  }
}
