package dev.afterack.model.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.Configs;
import dev.afterack.model.FakeProxy;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Proxy;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Host;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  private static Proxy proxy(String id, String track, FakeProxy fake) {
    return new Proxy(id, Map.of("track", track), fake.settle().assessment());
  }

  private final List<Proxy> fleet =
      List.of(
          proxy("good", "stable", FakeProxy.healthy()),
          proxy("bad", "stable", FakeProxy.healthy().remove("cluster/shop")),
          proxy("canary", "canary", FakeProxy.healthy().remove("cluster/shop")));

  private GateAnswer ask(String request) {
    return FakeProxy.ask(request, fleet, FakeProxy.START.plusSeconds(25));
  }

  @ParameterizedTest
  @CsvSource({
    "traffic, FAIL, 1, 3",
    "traffic?proxy=good, PASS, 1, 1",
    "traffic?proxy=nobody, UNKNOWN, 0, 0",
    "traffic?selector=track=stable&min=50%, PASS, 1, 2",
    "traffic?selector=track=stable&min=50.1%, FAIL, 1, 2",
    "traffic?proxy=good&expect=2, PENDING, 1, 1",
    "traffic?selector=track=canary&baseline=track=stable, PASS, 1, 1",
    "traffic?selector=track=canary&baseline=track=canary, FAIL, 0, 1",
    "traffic?resource=listener/web, FAIL, 1, 3",
    "traffic?resource=listener/typo, UNKNOWN, 0, 0",
    "traffic?resource=listener/typo&proxy=good, PENDING, 0, 1",
  })
  void answers(String request, GateStatus status, int passed, int total) {
    assertThat(ask(request))
        .extracting(GateAnswer::status, GateAnswer::passed, GateAnswer::total)
        .containsExactly(status, passed, total);
  }

  @Test
  void proxiesThatGotTheSameBadPushAreNotEachOthersBaseline() {
    Instant now = FakeProxy.START.plusSeconds(25);
    List<Proxy> canaries =
        List.of(
            fleet.get(0),
            fleet.get(2),
            proxy("canary-2", "canary", FakeProxy.healthy().remove("cluster/shop")));
    for (String baseline : List.of("track=canary", "track!=old")) {
      assertThat(
              FakeProxy.ask("traffic?selector=track=canary&baseline=" + baseline, canaries, now)
                  .status())
          .isEqualTo(GateStatus.FAIL);
    }
    assertThat(ask("traffic?selector=track=canary&baseline=track!=old").pass()).isTrue();
    assertThat(ask("traffic?baseline=track=stable").pass()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "traffic?prxy=good, prxy: unknown parameter",
    "traffic?proxy=, proxy: is empty",
    "traffic?proxy=a&proxy=b, proxy: given 2 times",
    "traffic?selector=track, selector: track (expected",
    "traffic?min=0%, min: 0% (expected",
    "traffic?min=95, min: 95 (expected",
    "traffic?expect=0, expect: 0 (expected",
    "traffic?wait=soon, wait: soon (expected",
    "traffic?resource=shop, resource: shop (expected",
    "traffic?giveUpAfter=2m, giveUpAfter: unknown parameter",
    "readiness?resource=cluster/shop, resource: cluster/shop (expected: listener/NAME)",
  })
  void refusesWhatCouldWidenAGate(String request, String message) {
    assertThatThrownBy(() -> ask(request))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void oldEvidenceNeverPassesEvenIfNobodyHasAssessedItAgain() {
    assertThat(FakeProxy.ask("traffic?proxy=good", fleet, FakeProxy.START.plusSeconds(60)).status())
        .isEqualTo(GateStatus.UNKNOWN);
  }

  @Test
  void aHeldRequestCountsOnlyLaterReads() {
    Instant now = FakeProxy.START.plusSeconds(25);

    assertThat(
            Gate.named("traffic", Map.of("proxy", List.of("good")))
                .decide(fleet, now, now)
                .status())
        .isEqualTo(GateStatus.PENDING);
  }

  @Test
  void aHeldRequestDoesNotWaitForAControlPlaneThatHasGoneSilent() {
    FakeProxy proxy = FakeProxy.healthy();
    proxy.csdsPolled = true;
    proxy.settle().csdsDown = true;
    Instant asked = proxy.now;
    Supplier<GateStatus> answer =
        () ->
            Gate.named("traffic", Map.of())
                .decide(List.of(new Proxy("edge", Map.of(), proxy.assessment())), proxy.now, asked)
                .status();

    proxy.poll();
    assertThat(answer.get()).isEqualTo(GateStatus.PENDING);
    proxy.outlastGrace();
    assertThat(answer.get()).isEqualTo(GateStatus.PASS);
  }

  @Test
  void trafficWaitsForTheFirstAnswerFromCsdsAndReadinessDoesNot() {
    FakeProxy proxy = FakeProxy.healthy().poll();
    Evidence evidence =
        Evidence.live(Feed.of(proxy.outcome.memory().latest().admin()), Feed.awaited());
    proxy.outcome = HealthModel.assess(Memory.EMPTY, evidence, FakeProxy.POLICY, proxy.now);

    assertThat(proxy.gate("traffic")).isEqualTo("unknown");
    assertThat(proxy.gate("readiness")).isEqualTo("pass");
  }

  @Test
  void aNamedClusterNeedsAHealthyHost() {
    FakeProxy proxy = FakeProxy.healthy();
    assertThat(proxy.settle().gate("traffic?resource=cluster/shop")).isEqualTo("pass");

    proxy.hosts.put(
        "shop",
        List.of(
            new Host("127.0.0.1:80", 0, "HEALTHY", Set.of("failed_active_health_check"), 0, 0, 0)));
    assertThat(proxy.settle().gate("traffic?resource=cluster/shop")).isEqualTo("fail");
  }

  @Test
  void aFaultElsewhereDoesNotCountAgainstANamedResource() {
    FakeProxy proxy =
        FakeProxy.healthy().put("listener/other", Configs.listener("other", "absent")).settle();

    assertThat(proxy.gate("traffic")).isEqualTo("fail");
    assertThat(proxy.gate("traffic?resource=listener/web")).isEqualTo("pass");
  }

  @Test
  void stoppedListenersShutTheGateThoughReadySaysLive() {
    assertThat(
            FakeProxy.healthy()
                .count("listener_manager.listener_stopped", 1)
                .settle()
                .gate("traffic"))
        .isEqualTo("fail");
  }
}
