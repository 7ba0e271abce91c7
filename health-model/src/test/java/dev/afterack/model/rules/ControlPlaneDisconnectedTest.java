package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.httpListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Sync;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Host;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ControlPlaneDisconnectedTest {
  private static final String WARNING = "warning control-plane-disconnected proxy/";
  private static final String GAUGE = "control_plane.connected_state";
  private static final String STREAMS = "cluster.cp_1.upstream_rq_active";
  private static final String BOOTSTRAP =
      """
      {dynamic_resources: {ads_config: {grpc_services: [{envoy_grpc: {cluster_name: xds}}]}},
       static_resources: {clusters: [{name: xds, alt_stat_name: 'cp:1'}, {name: agent}]}, %s}""";

  private final FakeProxy proxy = FakeProxy.healthy();

  ControlPlaneDisconnectedTest() {
    proxy.bootstrap = BOOTSTRAP.formatted("");
    for (String name : List.of("xds", "agent")) {
      proxy.add("cluster/" + name, Phase.STATIC, "", cluster(name));
      connections(name, 1, 0);
    }
    proxy.stats.put(STREAMS, 1L);
  }

  private void connections(String cluster, long total, long failed) {
    proxy.hosts.put(
        cluster, List.of(new Host("127.0.0.1:80", 0, "HEALTHY", Set.of(), failed, total, 0)));
  }

  private void fetchRoutesFrom(String source) {
    String rds = "rds: {route_config_name: main, config_source: {api_config_source: %s}}";
    proxy.put("listener/web", httpListener("web", rds.formatted(source)));
  }

  @Test
  void waitsOutTheGraceAndIgnoresAGaugeThatCountsAttempts() {
    proxy.stats.put(STREAMS, 0L);
    assertThat(proxy.settle().findings()).isEmpty();
    assertThat(proxy.assessment().sync()).isEqualTo(Sync.DISCONNECTED);
    assertThat(proxy.outlastGrace().findings()).containsExactly(WARNING);

    proxy.stats.put(STREAMS, 1L);
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void believesTheGaugeWhereOtherCallsShareTheCluster() {
    proxy.stats.put(GAUGE, 0L);

    assertThat(proxy.outlastGrace().findings()).containsExactly(WARNING);
  }

  @Test
  void namesTheOneOfTwoSourcesThatIsDown() {
    fetchRoutesFrom("{api_type: GRPC, grpc_services: [{envoy_grpc: {cluster_name: agent}}]}");
    proxy.stats.put(GAUGE, 0L);

    assertThat(proxy.outlastGrace().finding(FindingCode.CONTROL_PLANE_DISCONNECTED).related())
        .containsExactly(ResourceKey.parse("cluster/agent"));
    assertThat(proxy.count("cluster.agent.upstream_rq_active", 1).poll().findings()).isEmpty();
  }

  @Test
  void judgesARestSourceByItsConnections() {
    fetchRoutesFrom("{api_type: REST, cluster_names: [agent]}");
    assertThat(proxy.outlastGrace().findings()).isEmpty();

    connections("agent", 2, 1);
    assertThat(proxy.outlastGrace().findings()).contains(WARNING);

    connections("agent", 3, 1);
    assertThat(proxy.poll().findings()).doesNotContain(WARNING);
  }

  @Test
  void takesUnansweredPingsForAnOutageUntilSomethingIsReceived() {
    proxy.poll().count("cluster.cp_1.http2.keepalive_timeout", 1);
    assertThat(proxy.outlastGrace().findings()).containsExactly(WARNING);

    assertThat(proxy.count("cluster.cp_1.upstream_cx_rx_bytes_total", 17).poll().findings())
        .isEmpty();
  }

  @Test
  void neverTakesHiddenStatsForAnOutage() {
    proxy.bootstrap = BOOTSTRAP.formatted("stats_config: {stats_matcher: {reject_all: true}}");

    assertThat(proxy.outlastGrace().findings()).isEmpty();
    assertThat(proxy.assessment().visibility())
        .extracting(BlindSpot::evidence)
        .contains("control plane stats");
  }
}
