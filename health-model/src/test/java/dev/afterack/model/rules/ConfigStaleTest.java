package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.Configs.endpoints;
import static dev.afterack.model.Configs.listener;
import static dev.afterack.model.Configs.routes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intended.Delivery;
import java.util.List;
import java.util.Set;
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
    proxy.intend("cluster/shop", Delivery.ACKED, "1", cluster("shop"), "");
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

  @Test
  void reportsAListenerThatIsNoLongerIntended() {
    proxy.put("listener/old", listener("old", "main"));
    proxy.intend("listener/web", Delivery.ACKED, "2", listener("web", "main"), "").outlastGrace();

    assertThat(proxy.findings()).containsExactly("error config-stale listener/old");
    assertThat(proxy.remove("listener/old").poll().findings()).isEmpty();
  }

  @Test
  void expectsNoIntentForClustersThatEnvoyAddsOrFetchesOnDemand() {
    proxy.intend("cluster/shop", Delivery.ACKED, "1", cluster("shop"), "");
    proxy.add("cluster/sub", Phase.ACTIVE, "", cluster("sub"));
    proxy.add("cluster/xds", Phase.STATIC, "", cluster("xds"));
    assertThat(proxy.outlastGrace().findings()).isEmpty();

    proxy.put("cluster/fetched", cluster("fetched"));
    assertThat(proxy.outlastGrace().findings())
        .containsExactly("error config-stale cluster/fetched");

    proxy.put(
        "listener/tcp",
        "{name: tcp, filter_chains: [{filters: [{typed_config: {on_demand: {odcds_config: {ads: {}}}}}]}]}");
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void seesAStaticNamesakeEvenWithoutIntendedContents() {
    proxy.remove("cluster/shop").add("cluster/shop", Phase.STATIC, "", cluster("shop"));
    proxy.intend("cluster/shop", Delivery.ACKED, "2", null, "").outlastGrace();

    assertThat(proxy.finding(FindingCode.CONFIG_STALE).message()).contains("bootstrap");
  }

  @Test
  void excusesARemovedHostOnlyWhileHealthChecksKeepIt() {
    String checked = edsCluster("shop").replace("type: EDS", "type: EDS, health_checks: [{}]");
    proxy.put("cluster/shop", checked).put("endpoints/shop", endpoints("shop", 80));
    proxy.accept("cluster.shop.");
    proxy.intend("endpoints/shop", Delivery.ACKED, "2", "{cluster_name: shop}", "");
    assertThat(proxy.outlastGrace().findings())
        .containsExactly("error config-stale endpoints/shop");

    Set<String> flags = Set.of("pending_dynamic_removal");
    proxy.hosts.put("shop", List.of(new Host("127.0.0.1:80", 0, "HEALTHY", flags, 0, 0, 0)));
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void saysThatAnEmptiedEndpointSetServesNothing() {
    proxy.put("cluster/shop", edsCluster("shop")).put("endpoints/shop", "{cluster_name: shop}");
    proxy.accept("cluster.shop.");
    proxy.intend("endpoints/shop", Delivery.ACKED, "1", endpoints("shop", 80), "").outlastGrace();

    assertThat(proxy.finding(FindingCode.CONFIG_STALE).message()).contains("is empty", "503");
  }
}
