package dev.afterack.model.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.FindingCode;
import dev.afterack.model.evidence.Intended.Delivery;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExtensionsRejectedTest {
  private static final String REJECTED = "error config-rejected extension/x";

  private final FakeProxy proxy = FakeProxy.healthy();
  private List<String> names = List.of();

  @BeforeEach
  void subscribe() {
    subscribe("x", "y");
    accept("y", "good");
  }

  private void subscribe(String... subscribed) {
    names = List.of(subscribed);
    WasmProxy.serve(
        proxy,
        names.stream().map("{name: %s, config_discovery: {}}"::formatted).toArray(String[]::new));
  }

  private static String stats(String name) {
    return "extension_config_discovery.http_filter." + name + ".";
  }

  private static String config(String name, String script) {
    return "{name: %s, typed_config: {script: %s}}".formatted(name, script);
  }

  private FakeProxy store(String name, String script) {
    return proxy
        .put("extension/" + name, config(name, script))
        .count(stats(name) + "config_reload", 1);
  }

  private FakeProxy accept(String name, String script) {
    return store(name, script).accept(stats(name));
  }

  private FakeProxy nack(int times) {
    names.forEach(name -> proxy.count(stats(name) + "update_rejected", times));
    return proxy;
  }

  private FakeProxy failBuild() {
    store("x", "broken");
    return nack(1);
  }

  @Test
  void outlastsTheAckedRetryAndARestartUntilAReloadComesAlone() {
    accept("x", "good").poll();
    failBuild()
        .accept(stats("x"))
        .intend("extension/x", Delivery.ACKED, "1", config("x", "broken"), "");
    assertThat(proxy.settle().findings()).containsExactly(REJECTED);
    assertThat(proxy.status("extension/x").serving()).isTrue();
    assertThat(proxy.stateOf("extension/y")).isEqualTo("effective");

    assertThat(proxy.restartAfterack().settle().findings()).containsExactly(REJECTED);

    proxy.restartAfterack().intent.clear();
    assertThat(accept("x", "mended").poll().findings()).isEmpty();
    assertThat(proxy.stateOf("extension/x")).isEqualTo("effective");
  }

  @Test
  void seesAFailedBuildAtALateStartBeforeItsRetry() {
    failBuild().settle();

    assertThat(proxy.findings()).containsExactly(REJECTED);
    assertThat(proxy.finding(FindingCode.CONFIG_REJECTED).message()).contains("requests get 500");
    assertThat(proxy.status("extension/x").serving()).isFalse();
  }

  @Test
  void provesNothingAtALateStartAfterTheRetry() {
    failBuild().accept(stats("x")).settle();

    assertThat(proxy.findings()).isEmpty();
    assertThat(proxy.stateOf("extension/x")).isEqualTo("unverified");
    assertThat(accept("x", "mended").poll().stateOf("extension/x")).isEqualTo("effective");
  }

  @Test
  void blamesTheProxyWhereTwoCameTogether() {
    accept("x", "good").poll();
    accept("y", "better");

    assertThat(failBuild().accept(stats("x")).settle().findings())
        .containsExactly("warning config-rejected proxy/");
    assertThat(accept("x", "mended").poll().findings()).isEmpty();
    assertThat(proxy.stateOf("extension/y")).isEqualTo("unverified");
  }

  @Test
  void seesAMendedConfigThatFollowedABrokenOneWithinAPoll() {
    accept("x", "good").poll();
    failBuild();

    assertThat(accept("x", "mended").settle().stateOf("extension/x")).isEqualTo("effective");
  }

  @Test
  void followsAWrongTypeThroughAResendLoop() {
    subscribe("x");
    accept("x", "good").poll();
    nack(40).poll();
    assertThat(nack(40).poll().findings()).containsExactly(REJECTED);

    nack(1);
    assertThat(accept("x", "mended").poll().findings()).isEmpty();
    assertThat(proxy.poll().stateOf("extension/x")).isEqualTo("effective");
  }

  @Test
  void namesAWrongTypeAmongSeveralOnlyWithCsds() {
    accept("x", "good").poll();
    assertThat(nack(1).settle().findings()).containsExactly("warning config-rejected proxy/");

    proxy.intend("extension/x", Delivery.NACKED, "2", config("x", "other"), "wrong type");
    proxy.intend("extension/y", Delivery.NACKED, "2", config("y", "good"), "wrong type");
    assertThat(proxy.settle().findings()).containsExactly(REJECTED);
  }

  @Test
  void latchesANackFromCsdsWhereTheStatsAreHidden() {
    proxy.bootstrap = "{stats_config: {stats_matcher: {reject_all: true}}}";
    assertThat(accept("x", "good").poll().stateOf("extension/x")).isEqualTo("unverified");
    assertThat(proxy.assessment().visibility())
        .extracting(BlindSpot::evidence)
        .contains("extension_config_discovery stats");

    failBuild().intend("extension/x", Delivery.NACKED, "1", config("x", "broken"), "no").poll();
    proxy.intend("extension/x", Delivery.ACKED, "1", config("x", "broken"), "").settle();
    assertThat(proxy.findings()).containsExactly(REJECTED);
  }
}
