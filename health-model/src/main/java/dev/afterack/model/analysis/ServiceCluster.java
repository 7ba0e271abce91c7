package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Upstream;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.graph.Graph;
import java.time.Instant;
import java.util.List;

/**
 * What the hosts of a service's cluster show, whoever calls it.
 *
 * @param wasCalled whether a call ended since the poll before
 * @param answered whether one was answered well; true where the hosts are unknown
 */
record ServiceCluster(Condition condition, boolean wasCalled, boolean answered) {
  static final String CONNECT_FAILURES = "upstream_cx_connect_fail";
  static final ServiceCluster UNSEEN = new ServiceCluster(Condition.FINE, false, true);

  /** What is wrong, the most telling first. */
  enum Condition {
    /** It, or its endpoint set, never came, which is a finding of its own. */
    ABSENT(""),
    NO_HOST("has no healthy endpoint"),
    UNREACHABLE("cannot be reached"),
    HANGS("does not answer"),
    REFUSES("refuses calls"),
    FINE("fails");

    final String phrase;

    Condition(String phrase) {
      this.phrase = phrase;
    }
  }

  /** Ask once at every assessment. */
  static ServiceCluster of(Scene scene, ResourceKey cluster, List<ServiceCall> callers) {
    Graph graph = scene.graph();
    if (Deliveries.isAbsent(scene, cluster)
        || Upstreams.endpointSet(graph, cluster)
            .filter(set -> Deliveries.isAbsent(scene, set))
            .isPresent()) {
      return new ServiceCluster(Condition.ABSENT, false, false);
    }
    List<ResourceKey> members = Upstreams.members(graph, cluster);
    if (Upstreams.of(scene, cluster) == Upstream.UNHEALTHY
        && members.stream().allMatch(member -> picksNoHost(scene, member))) {
      return new ServiceCluster(Condition.NO_HOST, false, false);
    }
    if (scene.admin().hosts() == null) {
      long failures = scene.counters().rise(Demand.stat(scene, cluster, CONNECT_FAILURES));
      return Trouble.lasts(scene, "service/connect/" + cluster.name(), failures, 0)
          ? new ServiceCluster(Condition.UNREACHABLE, false, true)
          : UNSEEN;
    }
    List<HostTraffic> traffic =
        members.stream().flatMap(member -> HostTraffic.of(scene, member).stream()).toList();
    long successes = traffic.stream().mapToLong(HostTraffic::successes).sum();
    long errors = traffic.stream().mapToLong(HostTraffic::errors).sum();
    long open = traffic.stream().mapToLong(each -> each.host().active()).sum();
    boolean unreachable =
        members.stream().mapToLong(member -> HostTraffic.unreachable(scene, member).size()).sum()
            > 0;
    // Where routes lead there too, its errors and open requests may be the application's.
    Condition byCalls =
        Demand.senders(graph, cluster).isEmpty()
            ? byCalls(scene, cluster, callers, successes, errors, open)
            : Condition.FINE;
    return new ServiceCluster(
        unreachable ? Condition.UNREACHABLE : byCalls, successes + errors > 0, successes > 0);
  }

  private static boolean picksNoHost(Scene scene, ResourceKey cluster) {
    return Upstreams.hosts(scene.admin(), cluster).isEmpty()
        || (!Upstreams.panics(scene, cluster)
            && FirstChecks.of(scene, cluster) == FirstChecks.Outcome.FAILED);
  }

  private static Condition byCalls(
      Scene scene,
      ResourceKey cluster,
      List<ServiceCall> callers,
      long successes,
      long errors,
      long open) {
    String name = "service/calls/" + cluster.name();
    boolean held = open > 0 && successes + errors == 0;
    boolean refuses;
    if (callers.stream().allMatch(call -> call.kind().calls == ServiceKind.Calls.STREAM)) {
      long streams = (long) callers.size() * (scene.admin().process().concurrency() + 1);
      refuses =
          Trouble.lasts(
              scene,
              name,
              keepEnding(scene, cluster, successes + errors, held, streams) ? 1 : 0,
              held ? 1 : 0);
    } else if (callers.stream().allMatch(call -> call.kind().calls == ServiceKind.Calls.UNARY)) {
      refuses = Trouble.lasts(scene, name, errors, successes);
      if (held && outlastsGrace(scene, cluster)) {
        return Condition.HANGS;
      }
    } else {
      refuses = Trouble.lasts(scene, name, errors, successes + (held ? 1 : 0));
    }
    return refuses ? Condition.REFUSES : Condition.FINE;
  }

  /** A sink may end each stream once in a while. One that refuses ends the next as well. */
  private static boolean keepEnding(
      Scene scene, ResourceKey cluster, long ended, boolean held, long streams) {
    String note = "service/ended/" + cluster.name();
    boolean endedBefore = scene.notes().has(note);
    if (ended > 0 || (endedBefore && !held)) {
      scene.notes().pass(note, "");
    }
    return ended > 0 && (endedBefore || ended > streams);
  }

  private static boolean outlastsGrace(Scene scene, ResourceKey cluster) {
    String note = "service/held/" + cluster.name();
    String noted = scene.notes().get(note);
    Instant since = noted == null ? scene.admin().readAt() : Instant.parse(noted);
    Instant readAt = scene.admin().hostsReadAt();
    boolean outlasts = readAt != null && readAt.isAfter(since.plus(scene.policy().grace()));
    if (outlasts) {
      scene.notes().keep(note, since.toString());
    } else {
      scene.notes().pass(note, since.toString());
    }
    return outlasts;
  }
}
