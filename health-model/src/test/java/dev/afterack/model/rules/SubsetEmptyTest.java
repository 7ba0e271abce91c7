package dev.afterack.model.rules;

import static dev.afterack.model.Configs.httpListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Hosts;
import dev.afterack.model.ResourceKey;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubsetEmptyTest {
  private static final String ERROR = "error subset-empty route/main";
  private static final String BY_VERSION = "subset_selectors: [{keys: [version]}]";
  private static final String BY_BOTH = "subset_selectors: [{keys: [version, zone]}]";
  private static final String ASSIGNMENT =
      """
      {endpoints: [{lb_endpoints: [
        {endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 80}}},
         metadata: {filter_metadata: {envoy.lb: {version: v1, zone: a, tags: [x, z]}}}},
        {endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 81}}},
         metadata: {filter_metadata: {envoy.lb: {version: '2'}}}}]}]}""";

  private final FakeProxy proxy = FakeProxy.healthy();

  private static String match(String criteria) {
    return "metadata_match: {filter_metadata: {envoy.lb: {" + criteria + "}}}";
  }

  private FakeProxy balance(String config) {
    return proxy.put(
        "cluster/shop",
        "{name: shop, load_assignment: %s, lb_subset_config: {%s}}".formatted(ASSIGNMENT, config));
  }

  private FakeProxy route(String action) {
    return proxy.put(
        "route/main",
        "{name: main, virtual_hosts: [{routes: [{name: beta, route: {%s}}]}]}".formatted(action));
  }

  private List<String> findings(String config, String criteria) {
    balance(config);
    return route("cluster: shop, " + match(criteria)).settle().findings();
  }

  @Test
  void blamesTheRouteAndNamesTheSubset() {
    assertThat(findings(BY_VERSION, "version: v3")).containsExactly(ERROR);
    Finding finding = proxy.finding(FindingCode.SUBSET_EMPTY);
    assertThat(finding.message()).contains("\"beta\"", "v3", "matches no endpoint", "503");
    assertThat(finding.related()).containsExactly(ResourceKey.parse("cluster/shop"));

    assertThat(findings(BY_VERSION, "version: v1")).isEmpty();
  }

  @Test
  void needsASelectorWithTheSameKeysAndValuesOfTheSameType() {
    assertThat(findings(BY_VERSION, "version: 2")).containsExactly(ERROR);
    assertThat(findings(BY_VERSION, "")).containsExactly(ERROR);
    assertThat(findings(BY_BOTH, "version: v1")).containsExactly(ERROR);
    assertThat(findings(BY_VERSION, "version: v1, zone: a")).containsExactly(ERROR);
    assertThat(findings(BY_VERSION + ", allow_redundant_keys: true", "version: v1, zone: b"))
        .isEmpty();
    assertThat(findings("subset_selectors: []", "version: v3")).isEmpty();
  }

  @Test
  void followsEveryFallback() {
    String toDefault = BY_VERSION + ", fallback_policy: DEFAULT_SUBSET, default_subset: ";
    assertThat(findings(BY_VERSION + ", fallback_policy: ANY_ENDPOINT", "version: v3")).isEmpty();
    assertThat(findings(toDefault + "{zone: a}", "version: v3")).isEmpty();
    assertThat(findings(toDefault + "{zone: b}", "version: v3")).containsExactly(ERROR);
    assertThat(findings(toDefault + "{zone: b}, panic_mode_any: true", "version: v3")).isEmpty();
    assertThat(
            findings(
                "fallback_policy: ANY_ENDPOINT, subset_selectors: [{keys: [version], fallback_policy: NO_FALLBACK}]",
                "version: v3"))
        .containsExactly(ERROR);

    String toFewerKeys =
        "subset_selectors: [{keys: [zone]}, {keys: [version, zone], fallback_policy: KEYS_SUBSET, fallback_keys_subset: [zone]}]";
    assertThat(findings(toFewerKeys, "version: v3, zone: a")).isEmpty();
    assertThat(findings(toFewerKeys, "version: v3, zone: b")).containsExactly(ERROR);

    String byList = BY_VERSION + ", metadata_fallback_policy: FALLBACK_LIST";
    assertThat(findings(byList, "fallback_list: [{version: v3}, {version: v1}]")).isEmpty();
    assertThat(findings(byList, "fallback_list: [{version: v3}]")).containsExactly(ERROR);
  }

  @Test
  void looksInsideListsOnlyIfToldTo() {
    assertThat(findings("subset_selectors: [{keys: [tags]}]", "tags: z")).containsExactly(ERROR);
    assertThat(findings("subset_selectors: [{keys: [tags]}], list_as_any: true", "tags: z"))
        .isEmpty();
  }

  @Test
  void mergesAWeightedClustersCriteriaOverTheRoutes() {
    String action =
        match("version: v3, zone: a")
            + ", weighted_clusters: {clusters: [{name: shop, weight: 1, %s}, {name: shop, weight: %d}]}";
    balance(BY_BOTH);
    assertThat(route(action.formatted(match("version: v1"), 0)).settle().findings()).isEmpty();
    assertThat(route(action.formatted(match("version: v1"), 1)).settle().findings())
        .containsExactly(ERROR);
  }

  @Test
  void checksATcpProxyAgainstTheSubsetPolicyOfAnEdsCluster() {
    proxy
        .put(
            "cluster/db",
            "{name: db, type: EDS, load_balancing_policy: {policies: [{typed_extension_config: {typed_config: {%s}}}]}}"
                .formatted(BY_VERSION))
        .put("endpoints/db", ASSIGNMENT)
        .put(
            "listener/tcp",
            "{name: tcp, default_filter_chain: {filters: [{typed_config: {'@type': x/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy, cluster: db, %s}}]}}"
                .formatted(match("version: v3")));

    assertThat(proxy.settle().findings()).containsExactly("error subset-empty listener/tcp");
    assertThat(proxy.finding(FindingCode.SUBSET_EMPTY).message())
        .contains("connections are closed");
  }

  @Test
  void waitsForFailuresWhereAFilterSuppliesCriteria() {
    proxy.put(
        "listener/web",
        httpListener(
            "web",
            "rds: {route_config_name: main}, http_filters: [{typed_config: {request_rules: [{on_header_present: {metadata_namespace: envoy.lb}}]}}]"));
    assertThat(findings(BY_VERSION, "")).isEmpty();
    assertThat(proxy.count("cluster.shop.upstream_cx_none_healthy", 2).settle().findings())
        .containsExactly(ERROR);
  }

  @Test
  void warnsOfASubsetThatOnlyPanicRoutingServes() {
    proxy.hosts.put("shop", List.of(Hosts.marked(80, "UNHEALTHY"), Hosts.healthy(81)));
    assertThat(findings(BY_VERSION, "version: v1"))
        .containsExactly("warning subset-empty route/main");
    assertThat(findings(BY_VERSION, "version: '2'")).isEmpty();
  }
}
