package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.routes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.evidence.Intended.Delivery;
import org.junit.jupiter.api.Test;

class ConfigStaleTest {
  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void comparesContentsWhateverTheVersionsSay() {
    proxy.intend("route/main", Delivery.ACKED, "1", routes("main", "next"), "").settle();
    assertThat(proxy.stateOf("route/main")).isEqualTo("pending");

    assertThat(proxy.outlastGrace().findings()).containsExactly("error config-stale route/main");
    assertThat(proxy.finding(FindingCode.CONFIG_STALE).message())
        .contains("virtual_hosts[0].routes[0].route.cluster");
    assertThat(proxy.stateOf("route/main")).isEqualTo("stale");
  }

  @Test
  void staysQuietAboutAnUnchangedResourceWithAnOlderVersion() {
    assertThat(
            proxy
                .intend("route/main", Delivery.ACKED, "9", routes("main", "shop"), "")
                .outlastGrace()
                .findings())
        .isEmpty();
    assertThat(proxy.stateOf("route/main")).isEqualTo("effective");
  }

  @Test
  void reportsAnIntendedClusterThatIsAbsent() {
    proxy.intend("cluster/next", Delivery.ACKED, "2", cluster("next"), "").outlastGrace();

    assertThat(proxy.findings()).containsExactly("error config-stale cluster/next");
    assertThat(proxy.stateOf("cluster/next")).isEqualTo("missing");
  }

  @Test
  void neverCallsIncomparableContentsStale() {
    assertThat(proxy.intend("route/main", Delivery.SENT, "2", null, "").outlastGrace().findings())
        .isEmpty();
    assertThat(proxy.stateOf("route/main")).isEqualTo("unverified");
    assertThat(
            proxy.intend("route/main", Delivery.ACKED, "2", null, "").poll().stateOf("route/main"))
        .isEqualTo("effective");
  }
}
