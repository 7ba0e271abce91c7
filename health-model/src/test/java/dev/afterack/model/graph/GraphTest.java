package dev.afterack.model.graph;

import static dev.afterack.model.Configs.httpListener;
import static dev.afterack.model.Configs.listener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Trees;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphTest {
  @Test
  void answersForEveryRouteOfALargeSharedTable() {
    String routes =
        IntStream.range(0, 5_000)
            .mapToObj(n -> "{match: {path: /%d}, route: {cluster: c%d}}".formatted(n, n % 2_500))
            .collect(Collectors.joining(","));
    List<Dumped> listeners =
        IntStream.range(0, 100).mapToObj(n -> active("l" + n, listener("l" + n, "main"))).toList();
    Dumped table = active("main", "{virtual_hosts: [{routes: [" + routes + "]}]}");
    Graph graph =
        new Graph(
            Map.of(ResourceType.LISTENER, listeners, ResourceType.ROUTE, List.of(table)), null);

    List<Edge> edges = graph.edgesFrom(ResourceKey.parse("route/main"));
    assertThat(edges).hasSize(5_000).allMatch(graph::isNeeded);
    assertThat(edges).allMatch(edge -> graph.dependents(edge.to()).size() == 101);
  }

  @Test
  void whatOnlyADisabledFilterCallsIsNotRouted() {
    String filter = "http_filters: [{name: authz, disabled: true, config_discovery: {}}]";
    Graph graph =
        new Graph(
            Map.of(
                ResourceType.LISTENER, List.of(active("web", httpListener("web", filter))),
                ResourceType.EXTENSION,
                    List.of(active("authz", "{envoy_grpc: {cluster_name: a}}"))),
            null);

    ResourceKey service = ResourceKey.parse("cluster/a");
    assertThat(graph.isRouted(service)).isFalse();
    assertThat(graph.edgesTo(service)).hasSize(1).noneMatch(graph::isNeeded);
  }

  private static Dumped active(String name, String yaml) {
    return new Dumped(name, Phase.ACTIVE, "1", null, Trees.content(yaml));
  }
}
