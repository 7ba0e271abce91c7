package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.Configs.httpListener;
import static dev.afterack.model.Configs.listener;
import static dev.afterack.model.Configs.routes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import dev.afterack.model.evidence.Dumped.Phase;
import org.junit.jupiter.api.Test;

class ReferenceMissingTest {
  private static final String MAIN = "rds: {route_config_name: main, config_source: {ads: {}}}";
  private static final String DRAINING = "listener_manager.total_filter_chains_draining";

  private final FakeProxy proxy = FakeProxy.healthy();

  @Test
  void blamesTheAbsentClusterOnceAndListsWhatDependsOnIt() {
    Finding finding = proxy.remove("cluster/shop").settle().finding(FindingCode.REFERENCE_MISSING);

    assertThat(proxy.findings()).containsExactly("error reference-missing cluster/shop");
    assertThat(finding.related()).containsExactly(ResourceKey.parse("route/main"));
    assertThat(finding.impact())
        .containsExactly(ResourceKey.parse("listener/web"), ResourceKey.parse("route/main"));
    assertThat(finding.message()).contains("route \"/\" of route table \"main\"", "503");
    assertThat(proxy.stateOf("cluster/shop")).isEqualTo("missing");
  }

  @Test
  void raisesNothingForAFaultThatOnlyOneReadShows() {
    proxy.settle().put("route/main", routes("main", "next")).poll();
    assertThat(proxy.gate("traffic")).isEqualTo("pending");
    assertThat(proxy.assessment().wantsAnotherLook()).isTrue();

    proxy.put("cluster/next", cluster("next")).poll();
    assertThat(proxy.history).noneMatch(transition -> transition.kind() == Transition.Kind.FINDING);
  }

  @Test
  void holdsTrafficBackWithoutAFindingWhileTheClusterWarms() {
    proxy
        .remove("cluster/shop")
        .add("cluster/shop", Phase.WARMING, "1", edsCluster("shop"))
        .settle();

    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.gate("traffic")).isEqualTo("pending");
  }

  @Test
  void tellsAnAssignmentThatNeverCameFromAnEmptyDump() {
    proxy
        .put("cluster/shop", edsCluster("shop"))
        .put("endpoints/shop", "{cluster_name: shop}")
        .settle();

    assertThat(proxy.findings()).containsExactly("error reference-missing endpoints/shop");
  }

  @Test
  void onlyWarnsWhileADefaultStandsIn() {
    proxy
        .put(
            "listener/web",
            httpListener(
                "web",
                "http_filters: [{name: authz, config_discovery: {default_config: {'@type': x/y}}}]"))
        .settle();

    assertThat(proxy.findings()).containsExactly("warning reference-missing extension/authz");
  }

  @Test
  void staysQuietAboutWhatIsFetchedOnDemand() {
    proxy.put(
        "listener/web",
        httpListener(
            "web",
            "rds: {route_config_name: main}, http_filters: [{name: lazy, typed_config: {odcds: {source: {ads: {}}}}}]"));

    assertThat(proxy.remove("cluster/shop").settle().findings()).isEmpty();
  }

  @Test
  void staysQuietAboutATableThatOnlyADrainingListenerUses() {
    assertThat(proxy.remove("listener/web").remove("cluster/shop").settle().findings()).isEmpty();
  }

  @Test
  void staysQuietWhereTheDumpWasNotRead() {
    proxy.dumps.remove(ResourceType.CLUSTER);

    assertThat(proxy.settle().findings()).isEmpty();
    assertThat(proxy.stateOf("cluster/shop")).isEqualTo("unverified");
  }

  @Test
  void fetchingOnDemandCoversOnlyTheRoutesThatAskForIt() {
    String route =
        """
        {match: {prefix: /%1$s}, route: {cluster: %1$s}, typed_per_filter_config: {lazy: {
          '@type': x/envoy.extensions.filters.http.on_demand.v3.PerRouteConfig, %2$s}}}""";
    proxy.put("listener/web", httpListener("web", MAIN + ", http_filters: [{name: lazy}]"));
    proxy.put(
        "route/main",
        "{virtual_hosts: [{routes: [%s, %s]}]}"
            .formatted(route.formatted("a", "odcds: {}"), route.formatted("b", "")));

    assertThat(proxy.settle().findings()).containsExactly("error reference-missing cluster/b");
  }

  @Test
  void aSharedTableNeedsItsClustersIfOneListenerDoesNotFetchThem() {
    String lazy = MAIN + ", http_filters: [{name: lazy, typed_config: {odcds: {}}}]";
    proxy.put("listener/api", httpListener("api", lazy)).remove("cluster/shop");

    assertThat(proxy.settle().findings()).containsExactly("error reference-missing cluster/shop");
  }

  @Test
  void aDisabledFilterNeedsNothingUntilARouteEnablesIt() {
    String filter = "{name: authz, disabled: true, config_discovery: {}}";
    proxy.put("listener/web", httpListener("web", MAIN + ", http_filters: [" + filter + "]"));
    assertThat(proxy.settle().findings()).isEmpty();

    proxy.put(
        "route/main",
        "{typed_per_filter_config: {authz: {'@type': x/envoy.config.route.v3.FilterConfig}}}");
    assertThat(proxy.settle().findings())
        .containsExactly("error reference-missing extension/authz");
  }

  @Test
  void blamesTheListenerThatSpellsTheSourceOfASharedTableDifferently() {
    proxy.settle().put("listener/api", asking("api", "resource_api_version: V3")).settle();
    assertThat(proxy.findings()).containsExactly("error reference-missing listener/api");
    assertThat(proxy.finding(FindingCode.REFERENCE_MISSING).related())
        .containsExactly(ResourceKey.parse("route/main"));
    assertThat(proxy.stateOf("route/main")).isEqualTo("effective");

    proxy.add("route/main", Phase.ACTIVE, "1", routes("main", "shop"));
    assertThat(proxy.poll().findings()).isEmpty();
  }

  @Test
  void tellsWhichOfTwoNewerListenersLacksTheTableByItsCounters() {
    proxy.now = proxy.now.plusSeconds(1);
    proxy.put("listener/web", listener("web", "main"));
    proxy.put("listener/api", asking("api", "resource_api_version: V3"));
    assertThat(proxy.settle().findings()).containsExactly("error reference-missing proxy/");
    assertThat(proxy.stateOf("listener/web")).isEqualTo("unverified");

    proxy.count("http.api.rds.main.init_fetch_timeout", 1);
    assertThat(proxy.settle().findings()).containsExactly("error reference-missing listener/api");
  }

  @Test
  void aNewTimeoutAloneSharesTheSubscription() {
    proxy.settle().put("listener/api", asking("api", "initial_fetch_timeout: 1s"));

    assertThat(proxy.settle().findings()).isEmpty();
  }

  @Test
  void aTableThatOnlyADrainingChainHoldsIsMissingUntilTheSourceIsSpelledAsBefore() {
    proxy.settle().put("listener/web", asking("web", "resource_api_version: V3"));
    proxy.count(DRAINING, 1).settle();
    assertThat(proxy.findings()).containsExactly("error reference-missing route/main");
    assertThat(proxy.restartAfterack().settle().findings()).hasSize(1);

    assertThat(proxy.put("listener/web", listener("web", "main")).poll().findings()).isEmpty();
  }

  @Test
  void aLateStartConvictsOnlyIfTheSourceCannotHaveBeenSpelledBack() {
    proxy.now = proxy.now.plusSeconds(1);
    proxy.put("listener/web", asking("web", "resource_api_version: V3")).count(DRAINING, 1);
    proxy.count("http.web.rds.main.config_reload", 1).count("http.web.rds.main.update_attempt", 2);
    assertThat(proxy.settle().stateOf("listener/web")).isEqualTo("effective");

    proxy.count("http.web.rds.main.init_fetch_timeout", 1);
    proxy.count("http.web.rds.main.update_attempt", 2);
    proxy.count("listener_manager.listener_modified", 2);
    assertThat(proxy.settle().findings()).isEmpty();
    assertThat(proxy.stateOf("listener/web")).isEqualTo("unverified");

    proxy.stats.put("listener_manager.listener_modified", 1L);
    assertThat(proxy.settle().findings()).containsExactly("error reference-missing route/main");
  }

  private static String asking(String listener, String source) {
    return httpListener(
        listener, "rds: {route_config_name: main, config_source: {ads: {}, %s}}".formatted(source));
  }
}
