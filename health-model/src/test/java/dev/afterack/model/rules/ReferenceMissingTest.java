package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.edsCluster;
import static dev.afterack.model.Configs.httpListener;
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
}
