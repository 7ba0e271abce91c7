package dev.afterack.model.rules;

import static dev.afterack.model.Configs.listener;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Intended.Delivery;
import org.junit.jupiter.api.Test;

class ListenerDroppedTest {
  private static final String LDS = "listener_manager.lds.";
  private static final String FAILURES = "listener_manager.listener_create_failure";
  private static final String REMOVALS = "listener_manager.listener_removed";
  private static final String WEB = listener("web", "main");

  private final FakeProxy proxy = FakeProxy.healthy();

  private FakeProxy drop() {
    return proxy.accept(LDS).count(FAILURES, 1).count(REMOVALS, 1);
  }

  @Test
  void namesTheListenerThatWentUntilItIsBack() {
    proxy.settle();
    drop().remove("listener/web").settle();
    assertThat(proxy.findings()).containsExactly("error listener-dropped listener/web");
    assertThat(proxy.stateOf("listener/web")).isEqualTo("failed");
    assertThat(proxy.restartAfterack().settle().findings()).hasSize(1);
    assertThat(drop().settle().findings()).containsExactly("error listener-dropped listener/web");

    assertThat(proxy.put("listener/web", WEB).poll().findings()).isEmpty();
  }

  @Test
  void waitsForADumpThatIsAsNewAsTheCounters() {
    proxy.settle().unsettled.add(ResourceType.LISTENER);
    drop().poll().unsettled.clear();

    assertThat(proxy.remove("listener/web").settle().findings())
        .containsExactly("error listener-dropped listener/web");
  }

  @Test
  void aLaterResponseEndsItOnlyWhereResponsesAreComplete() {
    proxy.settle();
    drop().remove("listener/web").settle();
    proxy.bootstrap = "{dynamic_resources: {ads_config: {api_type: DELTA_GRPC}}}";
    assertThat(proxy.accept(LDS).poll().findings()).hasSize(1);

    proxy.bootstrap = "{dynamic_resources: {ads_config: {api_type: GRPC}}}";
    assertThat(proxy.accept(LDS).poll().findings()).isEmpty();
  }

  @Test
  void blamesTheProxyForAListenerThatItNeverSaw() {
    proxy.settle();

    assertThat(drop().settle().findings()).containsExactly("error listener-dropped proxy/");
  }

  @Test
  void doesNotConvictAListenerThatMayHaveBeenRemovedOnPurpose() {
    proxy.settle();
    drop().count(REMOVALS, 1).remove("listener/web").settle();

    assertThat(proxy.findings()).containsExactly("error listener-dropped proxy/");
    assertThat(proxy.stateOf("listener/web")).isEqualTo("unverified");
  }

  @Test
  void aLateStartNeedsCsds() {
    drop().remove("listener/web").settle();
    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.assessment().visibility())
        .anyMatch(spot -> spot.evidence().equals("earlier listener drop"));

    proxy.intend("listener/web", Delivery.ACKED, "2", WEB, "").outlastGrace();
    assertThat(proxy.findings()).containsExactly("error listener-dropped listener/web");
  }

  @Test
  void staysQuietAboutADeliberateRemovalAndARefusedPort() {
    proxy.settle().accept(LDS).count(REMOVALS, 1).remove("listener/web");
    assertThat(proxy.settle().findings()).isEmpty();

    proxy.refuse(LDS).count(FAILURES, 1).count(REMOVALS, 1);
    assertThat(proxy.settle().findings()).noneMatch(found -> found.contains("listener-dropped"));
  }
}
