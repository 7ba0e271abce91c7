package dev.afterack.model.rules;

import static dev.afterack.model.Configs.httpListener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverrideInertTest {
  private static final String HTTP = "x/envoy.extensions.filters.http.";
  private static final String RBAC = "{'@type': " + HTTP + "rbac.v3.RBAC}";
  private static final String DENY = "{'@type': " + HTTP + "rbac.v3.RBACPerRoute, rbac: {}}";
  private static final String RDS = "rds: {route_config_name: main, config_source: {ads: {}}}, ";

  private final FakeProxy proxy = FakeProxy.healthy();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          http_filters: [{name: guard, typed_config: RBAC}]                                   | false
          http_filters: [{name: guard, disabled: true, typed_config: RBAC}]                   | false
          http_filters: [{name: guard, typed_config: {'@type': HTTP/composite.v3.Composite}}] | false
          http_filters: [{name: r, typed_config: {upstream_http_filters: [{name: guard}]}}]   | false
          http_filters: [{name: c, typed_config: {default_filter_chain: {filters: [{name: guard}]}}}] | false
          http_filters: [], upgrade_configs: [{filters: [{name: guard, typed_config: RBAC}]}] | false
          http_filters: [{name: rbac, typed_config: RBAC}]                                    | true
          http_filters: [{name: guard, typed_config: {'@type': HTTP/cors.v3.Cors}}]           | true
          http_filters: [{name: guard, typed_config: {'@type': x/v3.TypedStruct, type_url: HTTP/lua.v3.Lua}}] | true
          http_filters: [{name: c, typed_config: {action: {typed_config: {name: guard, typed_config: RBAC}}}}] | true
          """)
  void needsAFilterOfThatNameAndKind(String filters, boolean inert) {
    String chain = filters.replace("HTTP/", HTTP).replace("RBAC", RBAC);
    proxy.put("listener/web", httpListener("web", RDS + chain));
    proxy.put("route/main", table("guard", DENY)).settle();

    assertThat(proxy.findings())
        .isEqualTo(inert ? List.of("warning override-inert route/main") : List.of());
  }

  @Test
  void blamesTheOneListenerOfASharedTableThatNamesItsFilterDifferently() {
    proxy.put("listener/web", guarded("web", "guard")).put("listener/api", guarded("api", "rbac"));
    proxy.put("route/main", table("guard", DENY)).settle();

    assertThat(proxy.findings()).containsExactly("warning override-inert listener/api");
    Finding finding = proxy.finding(FindingCode.OVERRIDE_INERT);
    assertThat(finding.related()).containsExactly(ResourceKey.parse("route/main"));
    assertThat(finding.fix()).contains("\"rbac\"");
  }

  @Test
  void findsItInAnInlineTableAndBehindAScope() {
    String chain = ", http_filters: []";
    proxy.put("listener/web", httpListener("web", "route_config: " + table("guard", DENY) + chain));
    proxy.put("listener/api", httpListener("api", "scoped_routes: {scoped_rds: {}}" + chain));
    proxy.put("scoped-route/s", "{route_configuration_name: main}");
    proxy.put("route/main", table("guard", DENY)).settle();

    assertThat(proxy.findings())
        .containsExactlyInAnyOrder(
            "warning override-inert listener/web", "warning override-inert route/main");
  }

  @Test
  void readsTheKindOfADiscoveredFilterFromItsConfig() {
    String chain = "http_filters: [{name: guard, config_discovery: {}}]";
    proxy.put("listener/web", httpListener("web", RDS + chain));
    proxy.put("route/main", table("guard", DENY));
    proxy.put("extension/guard", "{name: guard, typed_config: " + RBAC + "}");
    assertThat(proxy.settle().findings()).isEmpty();

    proxy.put("extension/guard", "{typed_config: {'@type': " + HTTP + "lua.v3.Lua}}");
    assertThat(proxy.settle().findings()).containsExactly("warning override-inert route/main");
  }

  @Test
  void staysQuietAboutAFilterOfTheCluster() {
    proxy.put("listener/web", guarded("web", "rbac")).put("route/main", table("guard", DENY));
    proxy.put(
        "cluster/shop",
        "{name: shop, typed_extension_protocol_options: {http: {http_filters: [{name: guard}]}}}");

    assertThat(proxy.settle().findings()).isEmpty();
  }

  @Test
  void withoutTheClustersItDoubtsOnlyWhatTheyCouldRead() {
    proxy.dumps.remove(ResourceType.CLUSTER);
    proxy.put("listener/web", guarded("web", "rbac")).put("route/main", table("guard", DENY));
    assertThat(proxy.settle().findings()).hasSize(1);

    proxy.put("route/main", table("guard", "{'@type': " + HTTP + "lua.v3.LuaPerRoute}"));
    assertThat(proxy.settle().findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'@type': x/envoy.config.route.v3.FilterConfig, disabled: true}",
        "{'@type': " + HTTP + "ext_authz.v3.ExtAuthzPerRoute, disabled: true}",
        "{'@type': " + HTTP + "rbac.v3.RBACPerRoute}"
      })
  void disablingAnAbsentFilterIsHarmless(String config) {
    proxy.put("listener/web", guarded("web", "guard")).put("route/main", table("absent", config));

    assertThat(proxy.settle().findings()).isEmpty();
  }

  @Test
  void theCanonicalNameWorksOnlyOnOldVersions() {
    proxy.put("listener/web", guarded("web", "guard"));
    proxy.put("route/main", table("envoy.filters.http.rbac", DENY));
    assertThat(proxy.settle().findings()).hasSize(1);

    proxy.version = "1.26.0";
    assertThat(proxy.settle().findings()).isEmpty();
  }

  @Test
  void whatTheMeshGeneratesOnASidecarIsOnlyInfo() {
    proxy.nodeId = "sidecar~10.0.0.1~shop.default~default.svc.cluster.local";
    String fault = "{'@type': " + HTTP + "fault.v3.HTTPFault}";
    proxy.put("listener/web", guarded("web", "rbac"));
    proxy.put("route/main", table("envoy.filters.http.fault", fault));
    assertThat(proxy.settle().findings()).containsExactly("info override-inert route/main");

    proxy.put("route/main", table("guard", DENY));
    assertThat(proxy.settle().findings()).containsExactly("warning override-inert route/main");
  }

  private static String guarded(String name, String filter) {
    return httpListener(
        name, RDS + "http_filters: [{name: %s, typed_config: %s}]".formatted(filter, RBAC));
  }

  private static String table(String key, String config) {
    return "{virtual_hosts: [{name: all, typed_per_filter_config: {%s: %s}}]}"
        .formatted(key, config);
  }
}
