package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Upstream;
import dev.afterack.model.analysis.Demand;
import dev.afterack.model.analysis.HostTraffic;
import dev.afterack.model.analysis.Upstreams;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Sentences;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.graph.Edge;
import java.util.List;
import java.util.Set;

/** Envoy counts an endpoint as healthy while connections to it fail. */
final class EndpointsUnreachable implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.ENDPOINTS_UNREACHABLE;
  }

  @Override
  public void check(Scene scene, Report report) {
    if (scene.isStarting()) {
      return;
    }
    Set<ResourceKey> blamed = report.blamed();
    for (ResourceKey cluster : scene.graph().keys(ResourceType.CLUSTER)) {
      List<Host> hosts = Upstreams.hosts(scene.admin(), cluster);
      if (!HostTraffic.anyFailedToConnect(hosts)
          || Upstreams.of(scene, cluster) != Upstream.HEALTHY
          || Demand.isOnlyCalled(scene.graph(), cluster)
          || isExplained(scene, report, cluster, blamed)) {
        continue;
      }
      List<Host> dead =
          HostTraffic.unreachable(scene, cluster).stream().filter(Upstreams::isHealthy).toList();
      if (!dead.isEmpty()) {
        report.raise(
            claim(scene, cluster, dead, hosts.stream().filter(Upstreams::isHealthy).count()));
      }
    }
  }

  /** A failed handshake counts as a failed connection, and so does a secret that is not there. */
  private static boolean isExplained(
      Scene scene, Report report, ResourceKey cluster, Set<ResourceKey> blamed) {
    return (blamed.contains(cluster) && !report.hasClaim(FindingCode.CONFIG_REJECTED, cluster))
        || scene.graph().edgesFrom(cluster).stream()
            .map(Edge::to)
            .anyMatch(part -> part.type() == ResourceType.SECRET && blamed.contains(part));
  }

  private Claim claim(Scene scene, ResourceKey cluster, List<Host> dead, long healthy) {
    List<Edge> senders = Demand.senders(scene.graph(), cluster);
    String message =
        "Connections fail to %d of %s that %s counts as healthy (%s), so %s%s."
            .formatted(
                dead.size(),
                Sentences.count(healthy, "endpoint"),
                cluster.described(),
                Sentences.list(dead.stream().map(Host::address).toList()),
                Demand.consequence(senders),
                dead.size() < healthy ? " when Envoy picks one of those" : "");
    return new Claim(code(), cluster, message)
        .related(Upstreams.endpointSet(scene.graph(), cluster).stream().toList())
        .related(senders.stream().map(Edge::from).toList())
        .excerpt("/clusters", HostTraffic.excerpt(dead))
        .fix(
            "Restore or remove those endpoints. Health checks or outlier detection would let Envoy avoid them.");
  }
}
