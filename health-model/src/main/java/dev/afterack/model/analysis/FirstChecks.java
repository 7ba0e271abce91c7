package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Host;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Tells hosts that await their first health check from hosts that fail it. Both carry the same
 * flag, so only the cluster's counters can.
 */
public final class FirstChecks {
  public static final List<String> STATS = List.of("\\.health_check\\.(attempt|success|failure)$");

  private static final String FAILED = "first-check/failed/";
  private static final String UNCHECKED = "first-check/unchecked/";

  /** What is known of the hosts that are flagged. */
  public enum Outcome {
    /** Or none is flagged. */
    FAILED,
    AWAITED,
    HIDDEN
  }

  private FirstChecks() {}

  /** For a cluster without a healthy host. Ask at every assessment, for as long as that lasts. */
  public static Outcome of(Scene scene, ResourceKey cluster) {
    Set<String> flagged =
        addresses(Upstreams.hosts(scene.admin(), cluster), FirstChecks::isFlagged);
    List<Host> before = Upstreams.hosts(scene.earlier(), cluster);
    if (flagged.isEmpty()) {
      return Outcome.FAILED;
    }
    Counters counters = scene.counters();
    Notes notes = scene.notes();
    String prefix = Demand.stat(scene, cluster, "health_check.");
    String token = Content.digestOf(flagged.toString());
    boolean allWereFlagged = addresses(before, FirstChecks::isFlagged).containsAll(flagged);
    boolean failed =
        token.equals(notes.get(FAILED + cluster.name()))
            || addresses(before, Upstreams::isHealthy).containsAll(flagged)
            || (allWereFlagged && counters.rise(prefix + "failure") > 0);
    if (!failed) {
      if (!counters.shows(prefix + "failure")) {
        return Outcome.HIDDEN;
      }
      boolean arrived = scene.earlier() != null && !allWereFlagged;
      if ((arrived || notes.has(UNCHECKED + cluster.name()))
          && counters.rise(prefix + "failure") == 0) {
        notes.pass(UNCHECKED + cluster.name(), "");
        return Outcome.AWAITED;
      }
      long failures = counters.value(prefix + "failure");
      long underWay =
          counters.value(prefix + "attempt") - counters.value(prefix + "success") - failures;
      if (failures == 0 || underWay >= flagged.size()) {
        return Outcome.AWAITED;
      }
    }
    notes.keep(FAILED + cluster.name(), token);
    return Outcome.FAILED;
  }

  private static boolean isFlagged(Host host) {
    return host.flags().contains(Upstreams.FAILS_CHECKS);
  }

  private static Set<String> addresses(List<Host> hosts, Predicate<Host> test) {
    return hosts.stream()
        .filter(test)
        .map(Host::address)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
