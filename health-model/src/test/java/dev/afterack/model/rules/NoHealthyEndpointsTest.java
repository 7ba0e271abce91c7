package dev.afterack.model.rules;

import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.Configs.endpoints;
import static dev.afterack.model.Configs.listener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Hosts;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intended.Delivery;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NoHealthyEndpointsTest {
  private static final String ERROR = "error no-healthy-endpoints cluster/shop";
  private static final String WARNING = "warning no-healthy-endpoints cluster/shop";

  private final FakeProxy proxy = FakeProxy.healthy();

  private FakeProxy empty(String name) {
    proxy.hosts.put(name, List.of());
    return proxy
        .put("cluster/" + name, edsCluster(name))
        .put("endpoints/" + name, "{cluster_name: " + name + "}")
        .accept("cluster." + name + ".");
  }

  private FakeProxy hosts(Host... hosts) {
    proxy.hosts.put("shop", List.of(hosts));
    return proxy;
  }

  private FakeProxy route(String route) {
    return proxy.put("route/main", "{name: main, virtual_hosts: [{routes: [" + route + "]}]}");
  }

  private FakeProxy shopWith(String fields) {
    return proxy.put(
        "cluster/shop",
        "{name: shop, load_assignment: %s, %s}".formatted(endpoints("shop", 80), fields));
  }

  private String message() {
    return proxy.finding(FindingCode.NO_HEALTHY_ENDPOINTS).message();
  }

  @Test
  void blamesARoutedEmptyClusterUntilItHasAHost() {
    assertThat(empty("shop").settle().findings()).containsExactly(ERROR);
    assertThat(message()).contains("no endpoints", "503", "route table \"main\"");
    assertThat(proxy.stateOf("cluster/shop")).isEqualTo("failed");

    assertThat(hosts(Hosts.healthy(80)).poll().findings()).isEmpty();
  }

  @Test
  void fallsBackOnTheDumpWithoutHosts() {
    empty("shop").hosts.clear();
    assertThat(proxy.settle().findings()).containsExactly(ERROR);

    proxy.put("endpoints/shop", endpoints("shop", 80)).poll();
    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.gate("traffic?resource=cluster/shop")).isEqualTo("unknown");
  }

  @Test
  void leavesAnAssignmentThatNeverCameToReferenceMissing() {
    empty("shop").stats.remove("cluster.shop.update_success");
    assertThat(proxy.settle().findings()).containsExactly("error reference-missing endpoints/shop");
  }

  @Test
  void waitsForTrafficWhereTheConfigCannotTellThatAnyGoesThere() {
    empty("canary");
    for (String route :
        List.of(
            "{route: {cluster_header: x-cluster}}",
            "{match: {runtime_fraction: {default_value: {}}}, route: {cluster: canary}}",
            "{route: {weighted_clusters: {clusters: [{name: shop, weight: 1}, {name: canary, weight: 0}]}}}")) {
      assertThat(route(route).settle().findings()).as(route).isEmpty();
    }

    proxy.count("cluster.canary.upstream_cx_none_healthy", 1).settle();
    assertThat(proxy.findings()).containsExactly("error no-healthy-endpoints cluster/canary");
  }

  @Test
  void onlyWarnsOfAMirror() {
    empty("copy");
    route("{route: {cluster: shop, request_mirror_policies: [{cluster: copy}]}}").settle();
    assertThat(proxy.findings()).containsExactly("warning no-healthy-endpoints cluster/copy");
  }

  @Test
  void warnsWhilePanicRoutingServes() {
    hosts(Hosts.marked(80, "HEALTHY", "failed_outlier_check"), Hosts.marked(81, "DRAINING"));
    assertThat(proxy.settle().findings()).containsExactly(WARNING);
    assertThat(message()).contains("1 ejected", "1 marked DRAINING", "panic");

    assertThat(shopWith("common_lb_config: {healthy_panic_threshold: {}}").poll().findings())
        .containsExactly(ERROR);
    assertThat(
            shopWith("common_lb_config: {healthy_panic_threshold: {value: 10}}").poll().findings())
        .containsExactly(WARNING);
    assertThat(
            shopWith("common_lb_config: {zone_aware_lb_config: {fail_traffic_on_panic: true}}")
                .poll()
                .findings())
        .containsExactly(ERROR);
  }

  @Test
  void isAnErrorWhenPanicRoutingReachesNoHost() {
    hosts(Hosts.marked(80, "UNHEALTHY")).settle();
    hosts(new Host("127.0.0.1:80", 0, "UNHEALTHY", Set.of(), 3, 3, 0)).poll();
    assertThat(proxy.findings()).containsExactly(ERROR);
  }

  @Test
  void waitsForAFirstHealthCheckDespiteOldFailures() {
    proxy
        .count("cluster.shop.health_check.attempt", 9)
        .count("cluster.shop.health_check.failure", 9)
        .settle();
    assertThat(hosts(Hosts.failingChecks(81)).outlastGrace().findings()).isEmpty();
    assertThat(proxy.stateOf("cluster/shop")).isEqualTo("pending");
    assertThat(
            proxy
                .count("cluster.shop.health_check.attempt", 1)
                .restartAfterack()
                .settle()
                .findings())
        .isEmpty();

    proxy
        .count("cluster.shop.health_check.failure", 1)
        .count("cluster.shop.health_check.attempt", 1);
    assertThat(proxy.settle().settle().findings()).containsExactly(WARNING);
  }

  @Test
  void givesGraceWhereTheCheckCountersAreHidden() {
    proxy.bootstrap = "{stats_config: {stats_matcher: {reject_all: true}}}";
    assertThat(hosts(Hosts.failingChecks(80)).settle().findings()).isEmpty();
    assertThat(proxy.outlastGrace().findings()).containsExactly(WARNING);
    assertThat(proxy.assessment().visibility())
        .anyMatch(spot -> spot.fix().contains("health_check.failure"));
  }

  @Test
  void judgesAnAggregateByAllItsMembers() {
    empty("near")
        .put(
            "cluster/both", "{name: both, cluster_type: {typed_config: {clusters: [near, shop]}}}");
    assertThat(route("{route: {cluster: both}}").settle().findings()).isEmpty();

    assertThat(empty("shop").settle().findings())
        .containsExactly("error no-healthy-endpoints cluster/both");
  }

  @Test
  void knowsClustersThatNeedNoHosts() {
    hosts();
    for (String kind :
        List.of(
            "type: STATIC",
            "type: ORIGINAL_DST",
            "cluster_type: {name: envoy.clusters.dynamic_forward_proxy}",
            "cluster_type: {name: acme.novel}")) {
      assertThat(proxy.put("cluster/shop", "{name: shop, " + kind + "}").settle().findings())
          .as(kind)
          .isEmpty();
    }
    assertThat(shopWith("type: STRICT_DNS").settle().findings()).containsExactly(ERROR);
  }

  @Test
  void onlyInformsOfASidecarsOutboundClusterUntilTrafficFails() {
    proxy.nodeId = "sidecar~10.0.0.1~cart.shop~shop.svc.cluster.local";
    assertThat(empty("shop").settle().findings())
        .containsExactly("info no-healthy-endpoints cluster/shop");
    assertThat(proxy.gate("traffic")).isEqualTo("pass");

    assertThat(proxy.count("cluster.shop.upstream_cx_none_healthy", 1).settle().findings())
        .containsExactly(ERROR);
  }

  @Test
  void makesNoExceptionForASidecarsInboundCluster() {
    proxy.nodeId = "sidecar~10.0.0.1~cart.shop~shop.svc.cluster.local";
    proxy.put(
        "listener/web",
        listener("web", "main").replaceFirst("\\{", "{traffic_direction: INBOUND, "));
    assertThat(empty("shop").settle().findings()).containsExactly(ERROR);
  }

  @Test
  void namesAnExpiryUntilTheNextAssignment() {
    empty("shop").count("cluster.shop.assignment_stale", 1);
    proxy.intend("endpoints/shop", Delivery.ACKED, "1", endpoints("shop", 80), "").outlastGrace();
    assertThat(proxy.findings()).containsExactly(ERROR);
    assertThat(message()).contains("endpoint_stale_after");

    proxy.accept("cluster.shop.").poll();
    assertThat(message()).doesNotContain("endpoint_stale_after");
  }
}
