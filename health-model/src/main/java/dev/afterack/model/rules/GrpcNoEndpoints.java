package dev.afterack.model.rules;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Upstream;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.analysis.Upstreams;
import dev.afterack.model.check.Claim;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Rule;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.GrpcClient;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Reference;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A gRPC application routes to a cluster whose assignment has no endpoint that it will use. */
final class GrpcNoEndpoints implements Rule {
  @Override
  public FindingCode code() {
    return FindingCode.NO_HEALTHY_ENDPOINTS;
  }

  @Override
  public void check(Scene scene, Report report) {
    Graph graph = scene.graph();
    for (Node node : graph.nodes(ResourceType.CLUSTER)) {
      ResourceKey cluster = node.key();
      List<ResourceKey> routes =
          graph.edgesTo(cluster).stream()
              .filter(
                  edge -> edge.reference().use() == Reference.Use.TRAFFIC && graph.isNeeded(edge))
              .map(Edge::from)
              .toList();
      List<ResourceKey> members = Upstreams.members(graph, cluster);
      if (!routes.isEmpty()
          && Upstreams.of(scene, cluster) == Upstream.UNHEALTHY
          && members.stream().noneMatch(member -> isExplained(scene, report, member))) {
        List<Host> hosts =
            members.stream()
                .flatMap(member -> Upstreams.hosts(scene.admin(), member).stream())
                .toList();
        report.raise(claim(scene, cluster, hosts).related(routes));
      }
    }
  }

  /** What has not arrived or was refused is another rule's. */
  private static boolean isExplained(Scene scene, Report report, ResourceKey cluster) {
    return Stream.concat(Stream.of(cluster), Upstreams.endpointSet(scene.graph(), cluster).stream())
        .anyMatch(
            key ->
                scene.graph().active(key) == null
                    || report.hasClaim(FindingCode.CONFIG_REJECTED, key));
  }

  private Claim claim(Scene scene, ResourceKey cluster, List<Host> hosts) {
    boolean unweighted =
        hosts.stream().anyMatch(host -> host.flags().contains(GrpcClient.UNWEIGHTED));
    String fault =
        hosts.isEmpty()
            ? "has no endpoints"
            : unweighted
                ? "has no usable endpoint, since gRPC ignores a locality without a weight"
                : "has no endpoint that the control plane calls healthy";
    return new Claim(
            code(),
            cluster,
            cluster.described()
                + " "
                + fault
                + ", so "
                + GrpcCache.rpcs(GrpcCache.of(scene).copies(cluster))
                + " that are routed there fail, or go to endpoints that are no longer listed.")
        .excerpt(
            GrpcCache.SOURCE,
            hosts.stream()
                .map(
                    host ->
                        host.address()
                            + " "
                            + host.edsHealth()
                            + " "
                            + String.join(" ", host.flags()))
                .collect(Collectors.joining("\n")))
        .fix(
            unweighted
                ? "Give each locality a load_balancing_weight."
                : "Check that the service has ready instances, and that the control plane lists them.")
        .state(ResourceState.FAILED);
  }
}
