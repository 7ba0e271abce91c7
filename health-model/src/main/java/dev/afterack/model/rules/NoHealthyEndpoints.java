package dev.afterack.model.rules;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Severity;
import dev.afterack.model.Upstream;
import dev.afterack.model.analysis.Demand;
import dev.afterack.model.analysis.FirstChecks;
import dev.afterack.model.analysis.HostTraffic;
import dev.afterack.model.analysis.Upstreams;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Reference.Use;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Traffic is routed to a cluster that has no endpoint, or none that is healthy. */
final class NoHealthyEndpoints implements Rule {
  private static final String EXPIRIES = "assignment_stale";
  private static final String HEALTHY = "membership_healthy";
  private static final String EXPIRED = "endpoints/expired/";

  @Override
  public FindingCode code() {
    return FindingCode.NO_HEALTHY_ENDPOINTS;
  }

  @Override
  public List<String> stats() {
    return Stream.of(
            Demand.STATS,
            FirstChecks.STATS,
            List.of("\\.(" + EXPIRIES + "|" + HEALTHY + "|update_success)$"))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.isStarting()) {
      return;
    }
    Graph graph = scene.graph();
    Set<ResourceKey> blamed = report.blamed();
    for (ResourceKey cluster : Upstreams.notHealthy(scene)) {
      if (lacksHosts(scene, cluster)
          && graph.active(cluster) != null
          && !Demand.isOnlyCalled(graph, cluster)
          && !isExplained(scene, cluster, blamed)) {
        judge(scene, report, cluster);
      }
    }
  }

  /** Without /clusters the gauge needs failing traffic beside it, since it omits degraded hosts. */
  private boolean lacksHosts(Scene scene, ResourceKey cluster) {
    Upstream upstream = Upstreams.of(scene, cluster);
    return upstream == Upstream.UNHEALTHY
        || (upstream == Upstream.UNKNOWN
            && scene.admin().hosts() == null
            && scene.counters().isKnownZero(Demand.stat(scene, cluster, HEALTHY))
            && Demand.isTurnedAway(scene, code(), cluster, 0));
  }

  /** Whether every member is absent, or is empty for a fault of its endpoint set. */
  private static boolean isExplained(Scene scene, ResourceKey cluster, Set<ResourceKey> blamed) {
    Graph graph = scene.graph();
    return Upstreams.members(graph, cluster).stream()
        .allMatch(
            member ->
                graph.active(member) == null
                    || (Upstreams.hosts(scene.admin(), member).isEmpty()
                        && Upstreams.endpointSet(graph, member)
                            .filter(blamed::contains)
                            .isPresent()));
  }

  private void judge(Scene scene, Report report, ResourceKey cluster) {
    Graph graph = scene.graph();
    List<Edge> senders = Demand.senders(graph, cluster);
    long served = HostTraffic.of(scene, cluster).stream().mapToLong(HostTraffic::successes).sum();
    boolean turnedAway = Demand.isTurnedAway(scene, code(), cluster, served);
    boolean isMember =
        graph.edgesTo(cluster).stream().anyMatch(edge -> edge.reference().use() == Use.MEMBER);
    if (senders.stream().noneMatch(Demand::isCertain)
        && (!turnedAway || (isMember && senders.isEmpty()))) {
      return;
    }
    List<ResourceKey> members = Upstreams.members(graph, cluster);
    List<Host> hosts =
        members.stream()
            .flatMap(member -> Upstreams.hosts(scene.admin(), member).stream())
            .toList();
    List<FirstChecks.Outcome> checks =
        members.stream().map(member -> FirstChecks.of(scene, member)).toList();
    if (!turnedAway && checks.contains(FirstChecks.Outcome.AWAITED)) {
      report.mark(cluster, ResourceState.PENDING, "Its endpoints await their first health check.");
      return;
    }
    Optional<ResourceKey> expired =
        Upstreams.endpointSet(graph, cluster)
            .filter(set -> hosts.isEmpty() && hasExpired(scene, cluster));
    boolean panics =
        !turnedAway && members.stream().anyMatch(member -> servesInPanic(scene, member));
    boolean unused =
        !turnedAway
            && Demand.isMeshOutbound(scene, cluster)
            && hosts.stream().allMatch(host -> host.flags().isEmpty());
    String effect = Demand.consequence(senders);
    if (unused) {
      Demand.reportIfHidden(scene, report, cluster);
      effect = "traffic would fail there, though none is seen to";
    } else if (panics) {
      effect = "panic routing sends traffic to the unhealthy ones";
    }
    String message =
        cluster.described()
            + " "
            + lack(scene, cluster, members, hosts, expired.isPresent())
            + ", so "
            + effect
            + (senders.isEmpty() || unused
                ? ""
                : " on " + Sentences.list(senders.stream().map(Edge::described).toList()))
            + ".";
    Severity severity =
        unused
            ? Severity.INFO
            : panics || Demand.isMirrorOnly(senders) ? Severity.WARNING : Severity.ERROR;
    Claim claim =
        new Claim(code(), cluster, message)
            .severity(severity)
            .related(senders.stream().map(Edge::from).toList())
            .related(members)
            .related(Upstreams.endpointSet(graph, cluster).stream().toList())
            .excerpt("/clusters", HostTraffic.excerpt(hosts))
            .excerpt(
                "/stats", scene.counters().excerpt(Demand.stat(scene, cluster, Demand.NO_HOST)))
            .fix(fix(hosts, expired.isPresent()));
    if (!unused && !panics) {
      claim.state(ResourceState.FAILED);
    }
    expired
        .filter(set -> !unused)
        .ifPresent(
            set ->
                claim.mark(
                    set,
                    ResourceState.FAILED,
                    "It expired, since it was not renewed within endpoint_stale_after."));
    if (!turnedAway && checks.contains(FirstChecks.Outcome.HIDDEN)) {
      claim.afterGrace("", "Its endpoints may only await their first health check.");
      report.cannotSee(
          new BlindSpot(
              "health_check",
              "An endpoint that awaits its first health check looks like one that fails it.",
              "Admit the suffixes \"health_check.attempt\", \"health_check.success\" and \"health_check.failure\" in stats_matcher."));
    }
    report.raise(claim);
  }

  private static boolean servesInPanic(Scene scene, ResourceKey cluster) {
    return Upstreams.panics(scene, cluster)
        && HostTraffic.unreachable(scene, cluster).size()
            < Upstreams.hosts(scene.admin(), cluster).size();
  }

  /** The counter latches, so an expiry stands only until the next assignment. */
  private static boolean hasExpired(Scene scene, ResourceKey cluster) {
    Counters counters = scene.counters();
    String expiries = Demand.stat(scene, cluster, EXPIRIES);
    boolean stood =
        counters.hasBaseline()
            ? scene.notes().has(EXPIRED + cluster.name())
            : counters.value(expiries) > 0;
    boolean expired =
        counters.rise(expiries) > 0
            || (stood && counters.rise(Demand.stat(scene, cluster, "update_success")) == 0);
    if (expired) {
      scene.notes().keep(EXPIRED + cluster.name(), "");
    }
    return expired;
  }

  private static String lack(
      Scene scene,
      ResourceKey cluster,
      List<ResourceKey> members,
      List<Host> hosts,
      boolean expired) {
    if (Upstreams.of(scene, cluster) == Upstream.UNKNOWN) {
      return "has no healthy endpoint";
    }
    if (!members.contains(cluster)) {
      return "has no healthy endpoint in any of its members";
    }
    if (hosts.isEmpty()) {
      return expired
          ? "has no endpoints since its assignment expired (endpoint_stale_after)"
          : "has no endpoints";
    }
    Map<String, Long> byReason =
        hosts.stream()
            .collect(
                Collectors.groupingBy(
                    NoHealthyEndpoints::reason, TreeMap::new, Collectors.counting()));
    return "has no healthy endpoint ("
        + byReason.entrySet().stream()
            .map(each -> each.getValue() + " " + each.getKey())
            .collect(Collectors.joining(", "))
        + ")";
  }

  private static String reason(Host host) {
    if (host.flags().contains(Upstreams.FAILS_CHECKS)) {
      return "failing health checks";
    }
    return host.flags().contains(Upstreams.EJECTED)
        ? "ejected by outlier detection"
        : "marked " + host.edsHealth();
  }

  private static String fix(List<Host> hosts, boolean expired) {
    if (expired) {
      return "Have the control plane renew the assignment within endpoint_stale_after.";
    }
    return hosts.isEmpty()
        ? "Give the cluster endpoints (check its EDS service name or DNS name), or route the traffic elsewhere."
        : "Restore the backends, or correct the health check or outlier detection that rules them out.";
  }
}
