package dev.afterack.model.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.ServerState;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadinessQuestionTest {
  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void staysPassedThroughBadPushesTimeoutsAndRestartsOfAfterack() {
    assertThat(proxy.poll().gate("readiness")).isEqualTo("pass");
    assertThat(proxy.remove("route/main").settle().gate("readiness")).isEqualTo("pass");
    proxy.adminFailure = PollFailure.Cause.TIMEOUT;
    assertThat(proxy.outlastGrace().gate("readiness")).isEqualTo("pass");
    assertThat(proxy.restartAfterack().gate("readiness")).isEqualTo("pass");
    assertThat(proxy.gate("readiness?resource=listener/web")).isEqualTo("pass");
  }

  @Test
  void failsWhileEnvoyDrainsOrRefusesConnections() {
    proxy.poll().state = ServerState.DRAINING;
    assertThat(proxy.poll().gate("readiness")).isEqualTo("fail");
    proxy.state = ServerState.LIVE;
    assertThat(proxy.poll().gate("readiness")).isEqualTo("pass");
    proxy.adminFailure = PollFailure.Cause.REFUSED;
    assertThat(proxy.poll().gate("readiness")).isEqualTo("fail");
  }

  @Test
  void aNewProcessMustLoadAgain() {
    proxy.poll().remove("cluster/shop").startedAt = proxy.now;

    assertThat(proxy.poll().gate("readiness")).isEqualTo("pending");
  }

  @Test
  void givesUpOnALiveEnvoyOfTheGivenAge() {
    proxy.remove("cluster/shop").poll();
    assertThat(proxy.gate("readiness?giveUpAfter=1m")).isEqualTo("pending");
    assertThat(proxy.pollFor(Duration.ofMinutes(1)).gate("readiness?giveUpAfter=1m"))
        .isEqualTo("pass");
  }

  @Test
  void ignoresEndpointHealthAndOutsideServices() {
    proxy.hosts.put("shop", List.of());
    proxy.put(
        "listener/web",
        Configs.httpListener(
            "web",
            "rds: {route_config_name: main}, http_filters: [{name: authz, typed_config: {grpc_service: {envoy_grpc: {cluster_name: gone}}}}]"));

    assertThat(proxy.settle().gate("readiness")).isEqualTo("pass");
  }

  @Test
  void aSidecarWaitsForItsInboundListenersOnly() {
    proxy.nodeId = "sidecar~10.0.0.1~shop.prod~prod.svc.cluster.local";
    proxy.put("listener/in", "{name: in, traffic_direction: INBOUND}").remove("route/main");

    assertThat(proxy.settle().gate("readiness")).isEqualTo("pass");
    assertThat(proxy.gate("readiness?resource=listener/web")).isEqualTo("pending");
  }

  @Test
  void stoppedListenersMeanDraining() {
    proxy.poll().count("listener_manager.listener_stopped", 1);

    assertThat(proxy.poll().gate("readiness")).isEqualTo("fail");
  }

  @Test
  void theListenersThatAHotRestartsParentStoppedDoNotCount() {
    proxy.restartEpoch = 1;
    proxy.poll().count("listener_manager.listener_stopped", 1);
    proxy.poll().count("listener_manager.listener_stopped", 1).pollFor(Duration.ofMinutes(2));
    assertThat(proxy.gate("readiness")).isEqualTo("pass");
    assertThat(proxy.restartAfterack().poll().gate("traffic")).isEqualTo("pass");

    proxy.restartAfterack().count("listener_manager.listener_stopped", 1);
    assertThat(proxy.poll().gate("readiness")).isEqualTo("fail");
  }

  @Test
  void listenersThatComeAndGoAreNotRememberedWithoutBound() {
    proxy.poll();
    for (int i = 0; i <= 1_000; i++) {
      proxy.put("listener/l" + i, "{name: l" + i + "}");
    }
    proxy.poll().remove("listener/l0").remove("listener/web").poll();
    assertThat(proxy.gate("readiness?resource=listener/l0")).isEqualTo("pass");

    for (int i = 1; i <= 1_000; i++) {
      proxy.remove("listener/l" + i);
    }
    assertThat(proxy.poll().assessment().readiness().latchedListeners()).containsExactly("web");
  }
}
