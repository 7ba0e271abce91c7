package dev.afterack.model.rules;

import static dev.afterack.model.rules.Callers.extension;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import org.junit.jupiter.api.Test;

class ScriptFailingTest {
  private static final String WARNING = "warning script-failing listener/web";

  private final Callers callers = new Callers();
  private final FakeProxy proxy = callers.proxy;

  private static String lua(String name, String prefix) {
    return extension(name, "filters.http.lua.v3.Lua", "stat_prefix: '" + prefix + "'");
  }

  private FakeProxy fail(String scope) {
    return proxy.count(scope + "errors", 2).count(scope + "executions", 2).settle();
  }

  @Test
  void namesTheFilterUntilItRunsCleanly() {
    callers.filters(lua("good", ""), lua("bad", "b"));
    assertThat(fail("http.web.lua.b.").findings()).containsExactly(WARNING);
    assertThat(proxy.finding(FindingCode.SCRIPT_FAILING).message())
        .contains("\"bad\"")
        .doesNotContain("good");

    assertThat(proxy.count("http.web.lua.b.executions", 1).poll().findings()).isEmpty();
  }

  @Test
  void findsUpstreamFiltersOnTheRouterAndOnACluster() {
    proxy.put(
        "cluster/one",
        "{name: one, alt_stat_name: 'o:ne', typed_extension_protocol_options: {http: {http_filters: [%s]}}}"
            .formatted(lua("up", "")));
    callers.filters(
        extension(
            "router",
            "filters.http.router.v3.Router",
            "upstream_http_filters: [" + lua("up", "") + "]"));
    fail("http.weblua.");

    assertThat(fail("cluster.o_ne.lua.").findings())
        .containsExactlyInAnyOrder(WARNING, "warning script-failing cluster/one");
  }

  @Test
  void blamesTheProxyWhereTwoResourcesShareTheCounters() {
    proxy.put("extension/found", lua("found", ""));
    callers.filters(lua("inline", ""), "{name: found, config_discovery: {}}");

    assertThat(fail("http.web.lua.").finding(FindingCode.SCRIPT_FAILING).resource())
        .isEqualTo(ResourceKey.PROXY);
    assertThat(proxy.stateOf("extension/found")).isEqualTo("unverified");
  }

  @Test
  void anOlderEnvoyCountsADiscoveredFilterUnderItsName() {
    proxy.version = "1.39.3";
    proxy.put("extension/found", lua("found", ""));
    callers.filters(lua("inline", ""), "{name: found, config_discovery: {}}");

    assertThat(fail("extension_config_discovery.http_filter.found.lua.").findings())
        .containsExactly("warning script-failing extension/found");
  }

  @Test
  void saysWhatToAdmit() {
    proxy.bootstrap = "{stats_config: {stats_matcher: {reject_all: true}}}";
    assertThat(callers.filters(lua("any", "")).assessment().visibility())
        .anyMatch(spot -> spot.fix().contains("lua."));
  }
}
