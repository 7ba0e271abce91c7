package dev.afterack.model.engine;

import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.Configs.endpoints;
import static dev.afterack.model.Configs.routes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.evidence.Intended.Delivery;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChronicleTest {
  private final FakeProxy proxy = FakeProxy.healthy();

  private List<String> history() {
    return proxy.history.stream()
        .map(
            each ->
                each.kind().word() + " " + each.resource() + " " + each.from() + ">" + each.to())
        .toList();
  }

  @Test
  void aQuietProxyWritesNothingEvenAcrossARestartOfAfterack() {
    proxy.settle().history.clear();

    assertThat(proxy.poll().outcome.keepsakeChanged()).isFalse();
    assertThat(proxy.restartAfterack().outcome.keepsakeChanged()).isFalse();
    assertThat(proxy.poll().outcome.keepsakeChanged()).isFalse();
    assertThat(history()).isEmpty();
  }

  @Test
  void endpointChurnWithinGraceWritesNothing() {
    proxy
        .put("cluster/shop", edsCluster("shop"))
        .accept("cluster_manager.cds.")
        .accept("cluster.shop.");
    proxy
        .put("endpoints/shop", endpoints("shop", 1))
        .intend("endpoints/shop", Delivery.ACKED, "1", endpoints("shop", 1), "")
        .settle();

    for (int port = 2; port < 10; port++) {
      proxy.intend("endpoints/shop", Delivery.SENT, "v" + port, endpoints("shop", port), "").poll();
      assertThat(proxy.stateOf("endpoints/shop")).isEqualTo("pending");
      assertThat(proxy.outcome.keepsakeChanged()).isFalse();
      proxy
          .put("endpoints/shop", endpoints("shop", port))
          .intend("endpoints/shop", Delivery.ACKED, "v" + port, endpoints("shop", port), "")
          .poll();
      assertThat(proxy.outcome.keepsakeChanged()).isFalse();
    }
  }

  @Test
  void recordsAFaultAndItsHealing() {
    proxy.settle().history.clear();
    proxy
        .put("route/main", routes("main", "gone"))
        .settle()
        .put("route/main", routes("main", "shop"))
        .poll();

    assertThat(history())
        .containsSubsequence(
            "resource route/main effective>effective",
            "resource cluster/gone pending>missing",
            "finding cluster/gone null>error",
            "verdict proxy/ converging>failing",
            "resource cluster/gone missing>null",
            "finding cluster/gone error>null",
            "verdict proxy/ failing>ok");
  }

  @Test
  void sinceSurvivesARestartOfAfterackWithoutANewTransition() {
    Instant since =
        proxy.remove("cluster/shop").settle().finding(FindingCode.REFERENCE_MISSING).since();
    proxy.history.clear();

    assertThat(proxy.restartAfterack().poll().finding(FindingCode.REFERENCE_MISSING).since())
        .isEqualTo(since);
    assertThat(history()).isEmpty();
  }

  @Test
  void aNewEnvoyProcessDropsTheLatchesOfTheOldOne() {
    proxy.settle().refuse("cluster_manager.cds.").settle();
    proxy.stats.remove("cluster_manager.cds.update_rejected");
    proxy.startedAt = proxy.now;

    assertThat(proxy.poll().findings()).isEmpty();
    assertThat(history()).contains("restart proxy/ null>null");
  }

  @Test
  void timesAChangeFromItsFirstSighting() {
    String next = routes("main", "shop").replace("all", "next");
    proxy
        .settle()
        .intend("route/main", Delivery.SENT, "2", next, "")
        .poll()
        .put("route/main", next)
        .poll();

    assertThat(proxy.outcome.applied())
        .singleElement()
        .satisfies(applied -> assertThat(applied.took().toSeconds()).isEqualTo(10));
  }

  @Test
  void aRestartRepeatsNothingWhenTheAdminApiAnswersBeforeCsds() {
    proxy.intend("route/main", Delivery.NACKED, "2", routes("main", "other"), "bad route");
    proxy.intend("runtime/flags", Delivery.ACKED, "1", null, "").settle().history.clear();
    Instant since = proxy.status("runtime/flags").since();

    proxy.csdsSilent = true;
    proxy.restartAfterack().poll().csdsSilent = false;
    proxy.poll();

    assertThat(history()).isEmpty();
    assertThat(proxy.status("runtime/flags").since()).isEqualTo(since);
  }
}
