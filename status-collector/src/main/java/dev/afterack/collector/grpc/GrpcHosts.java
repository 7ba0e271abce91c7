package dev.afterack.collector.grpc;

import com.google.protobuf.Any;
import dev.afterack.collector.csds.CsdsAnswers;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.GrpcClient;
import dev.afterack.model.evidence.Host;
import io.envoyproxy.envoy.config.core.v3.HealthStatus;
import io.envoyproxy.envoy.config.endpoint.v3.ClusterLoadAssignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The endpoints of an assignment as gRPC takes them. Its CSDS says nothing of connections. */
final class GrpcHosts {
  private GrpcHosts() {}

  /** Contents leave health out, so this reads the message itself. */
  static List<Host> of(Any payload) {
    if (!(CsdsAnswers.resourceIn(payload) instanceof ClusterLoadAssignment assignment)) {
      return List.of();
    }
    List<Host> hosts = new ArrayList<>();
    for (var locality : assignment.getEndpointsList()) {
      boolean weighted = locality.getLoadBalancingWeight().getValue() != 0;
      for (var endpoint : locality.getLbEndpointsList()) {
        HealthStatus health = endpoint.getHealthStatus();
        boolean usable =
            weighted && (health == HealthStatus.UNKNOWN || health == HealthStatus.HEALTHY);
        var socket = endpoint.getEndpoint().getAddress().getSocketAddress();
        hosts.add(
            host(
                socket.getAddress() + ":" + socket.getPortValue(),
                locality.getPriority(),
                usable,
                weighted ? Set.of() : Set.of(GrpcClient.UNWEIGHTED)));
      }
    }
    return List.copyOf(hosts);
  }

  /** By cluster name. One whose assignment has not arrived has none. */
  static Map<String, List<Host>> byCluster(
      List<Dumped> clusters, Map<String, List<Host>> assigned) {
    Map<String, List<Host>> hosts = new HashMap<>();
    for (Dumped cluster : clusters) {
      dev.afterack.model.content.Value tree = cluster.content().tree();
      hosts.put(
          cluster.name(),
          tree.has("load_assignment")
              ? dev.afterack.model.content.Endpoint.in(tree.get("load_assignment")).stream()
                  .map(named -> host(named.address(), 0, true, Set.of()))
                  .toList()
              : assigned.getOrDefault(
                  tree.at("eds_cluster_config", "service_name").textOr(cluster.name()), List.of()));
    }
    return Map.copyOf(hosts);
  }

  /** Of two channels' copies, the one that serves worse. */
  static List<Host> worse(List<Host> one, List<Host> other) {
    return one.stream().anyMatch(host -> host.edsHealth().equals("HEALTHY")) ? other : one;
  }

  private static Host host(String address, int priority, boolean usable, Set<String> flags) {
    return new Host(address, priority, usable ? "HEALTHY" : "UNHEALTHY", flags, 0, 0, 0);
  }
}
