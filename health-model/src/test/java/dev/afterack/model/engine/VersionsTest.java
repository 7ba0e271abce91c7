package dev.afterack.model.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Dumped.Phase;
import org.junit.jupiter.api.Test;

class VersionsTest {
  private static final String LDS = "listener_manager.lds.";
  private static final String RDS = "http.web.rds.main.";
  private static final String IN_PLACE = "listener_manager.listener_in_place_updated";

  private FakeProxy proxy = FakeProxy.healthy().settle();

  private boolean isAt(String resource, String version) {
    return proxy.status(resource).provenance().versions().contains(version);
  }

  private FakeProxy accept(String subscription, String version) {
    proxy.texts.put(subscription + "version_text", version);
    return proxy.accept(subscription);
  }

  private void changeListener(int timeout) {
    proxy.put(
        "listener/web",
        Configs.httpListener(
            "web",
            "rds: {route_config_name: main, config_source: {ads: {}}}, request_timeout: "
                + timeout
                + "s"));
  }

  @Test
  void aLaterVersionThatLeavesTheContentsAloneHidesNoEarlierOne() {
    changeListener(1);
    accept(LDS, "2").count(IN_PLACE, 1).poll();
    accept(LDS, "3").poll();
    assertThat(proxy.status("listener/web").provenance().versions()).containsExactly("3", "2");

    proxy.count(LDS + "update_failure", 1).poll();
    assertThat(proxy.status("listener/web").provenance().versions()).isEmpty();
  }

  @Test
  void aTableKeepsTheVersionThatChangedItThoughNoPollSawThatResponse() {
    accept(RDS, "9").poll();
    assertThat(proxy.restartAfterack().poll().status("route/main").provenance().versions())
        .containsExactly("9", "1");
  }

  @Test
  void aVersionThatIsStillWarmingIsNotTheActiveListeners() {
    proxy.add("listener/web", Phase.WARMING, "2", Configs.listener("web", "other"));
    accept(LDS, "2").poll();
    assertThat(isAt("listener/web", "2")).isFalse();
  }

  @Test
  void aVersionThatCameAfterTheDumpWasReadDoesNotCount() {
    proxy.unsettled.add(ResourceType.LISTENER);
    accept(LDS, "2").poll();
    assertThat(isAt("listener/web", "2")).isFalse();
  }

  @Test
  void onDeltaAnAckAfterAnUnnamedNackSaysNothingOfWhatItLeftOut() {
    proxy = FakeProxy.healthy();
    proxy.bootstrap = "{dynamic_resources: {ads_config: {api_type: DELTA_GRPC}}}";
    proxy.settle().refuse(LDS);
    accept(LDS, "3").settle();
    assertThat(isAt("listener/web", "3")).isFalse();

    changeListener(1);
    accept(LDS, "4").count(IN_PLACE, 1).poll();
    accept(LDS, "5").poll();
    assertThat(proxy.status("listener/web").provenance().versions()).containsExactly("5", "4");
  }

  @Test
  void aReconnectCountsForATableWhoseStatsAreHidden() {
    proxy = FakeProxy.healthy();
    proxy.bootstrap =
        "{dynamic_resources: {ads_config: {api_type: GRPC}}, stats_config: {stats_matcher: {exclusion_list: {patterns: [{prefix: http.}]}}}}";
    proxy.poll().put("route/main", Configs.routes("main", "shop")).poll();
    assertThat(isAt("route/main", "1")).isTrue();
    proxy.count(LDS + "update_failure", 1).poll();
    assertThat(isAt("route/main", "1")).isFalse();
  }
}
