package dev.afterack.server.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Target;
import dev.afterack.model.Assessment;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Outcome;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.server.Samples;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TrackerTest {
  private static final String A = "127.0.0.1:1";
  private static final String B = "127.0.0.1:2";
  private static final String CSDS = "127.0.0.1:3";

  private final Rig rig = new Rig();

  private Verdict verdictOf(String id) {
    return rig.view.find(id).assessment().verdict();
  }

  @Test
  void aProxyGoesByItsAddressUntilSeenAndKeepsItsIdWhileUnreachable() {
    rig.start(List.of(A));
    assertThat(verdictOf(A)).isEqualTo(Verdict.UNKNOWN);

    rig.answers(A, "edge-1");
    assertThat(rig.view.find(A)).isNull();
    assertThat(rig.view.find("edge-1").proxy().labels()).isEqualTo(Map.of("cluster", "edge"));

    rig.refuses(A);
    rig.pass(Duration.ofMinutes(5));
    assertThat(rig.ids()).containsExactly("edge-1");
    assertThat(rig.view.sources()).singleElement().extracting("error").isEqualTo("refused");
  }

  @Test
  void eventsAreHeldUntilTheViewReflectsThem() {
    rig.start(List.of(A));
    rig.answers(A, "old");
    rig.holds.clear();

    rig.durable = new CompletableFuture<>();
    rig.answers(A, "new");
    CompletableFuture<List<String>> seenOnRelease =
        CompletableFuture.anyOf(rig.holds.toArray(CompletableFuture[]::new))
            .thenApply(done -> rig.ids());
    rig.durable.complete(null);
    rig.drain();
    assertThat(seenOnRelease).isCompletedWithValue(List.of("new"));

    rig.tracker.setTargets(List.of());
    assertThat(rig.holds).hasSize(2).allMatch(CompletableFuture::isDone);
  }

  @Test
  void targetsThatShareANodeIdAreToldApartWhileTheyDo() {
    rig.start(List.of(A, B));
    rig.answers(A, "edge");
    rig.answers(B, "edge");
    assertThat(rig.ids()).containsExactly("edge@" + A, "edge@" + B);

    rig.tracker.setTargets(Rig.targets(List.of(B)));
    rig.drain();
    assertThat(rig.ids()).containsExactly("edge");
    assertThat(rig.closed).containsExactly(A);
    assertThat(rig.stored).containsOnlyKeys(B);
  }

  @Test
  void idsStayUniqueWithoutANodeIdOrWithOneLikeAnAddress() {
    rig.start(List.of(A, B));
    rig.answers(A, "");
    rig.answers(B, A);

    assertThat(rig.ids()).containsExactly(A, A + "@" + B);
  }

  @Test
  void idClusterAndReadinessOutliveARestart() {
    rig.start(List.of(A));
    rig.answers(A, "edge-1");
    rig.answers(A, "edge-1");

    Rig restarted = new Rig();
    restarted.stored.putAll(rig.stored);
    restarted.start(List.of(A));

    Watched proxy = restarted.view.find("edge-1");
    assertThat(proxy.proxy().labels()).containsEntry("cluster", "edge");
    assertThat(proxy.assessment().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(proxy.assessment().readiness().latched()).isTrue();
  }

  @Test
  void labelsFollowTheTargetsAndWinOverTheNodesCluster() {
    rig.start(List.of(A));
    rig.answers(A, "edge-1");

    rig.tracker.setTargets(
        List.of(
            new Target(AdminAddress.parse(A), Map.of("cluster", "eu")),
            new Target(AdminAddress.parse("http://" + A), Map.of("app", "shop"))));
    rig.drain();

    assertThat(rig.view.all()).hasSize(1);
    assertThat(rig.view.find("edge-1").proxy().labels())
        .isEqualTo(Map.of("cluster", "eu", "app", "shop"));
  }

  @Test
  void silenceTurnsAProxyUnknown() {
    rig.start(List.of(A));
    rig.answers(A, "edge-1");
    rig.answers(A, "edge-1");
    rig.pass(Duration.ofSeconds(29));
    assertThat(verdictOf("edge-1")).isEqualTo(Verdict.OK);

    rig.pass(Duration.ofSeconds(2));
    assertThat(verdictOf("edge-1")).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aTargetThatCsdsListsFirstIsShownOnce() {
    rig.start(List.of(A), CSDS);
    rig.lists(CSDS, "edge-1", "remote");
    assertThat(rig.ids()).containsExactly(A);
    assertThat(rig.view.isJoining()).isTrue();

    rig.answers(A, "edge-1");
    assertThat(rig.ids()).containsExactly("edge-1", "remote");
    assertThat(rig.view.isJoining()).isFalse();
    assertThat(rig.view.find("edge-1").assessment().csdsReadAt()).isNotNull();
    assertThat(rig.view.find("remote").admin()).isNull();
    assertThat(rig.view.find("remote").proxy().labels()).containsEntry("cluster", "from-csds");
  }

  @Test
  void aSlowTargetHidesNodesOnlyBrieflyAndThenTakesItsOwnOver() {
    rig.start(List.of(A), CSDS);
    rig.lists(CSDS, "edge-1");
    rig.pass(Duration.ofSeconds(6));
    assertThat(rig.ids()).containsExactly(A, "edge-1");

    rig.answers(A, "edge-1");
    assertThat(rig.ids()).containsExactly("edge-1");
    assertThat(rig.view.find("edge-1").admin().address()).isEqualTo(A);
    assertThat(rig.stored).containsOnlyKeys(A);
  }

  @Test
  void aNodeLeavesAWhileAfterItWasLastListed() {
    rig.start(List.of(), CSDS);
    rig.lists(CSDS, "remote");
    rig.pass(Duration.ofHours(1));
    assertThat(verdictOf("remote")).as("a silent control plane").isEqualTo(Verdict.UNKNOWN);

    rig.lists(CSDS);
    rig.pass(Duration.ofSeconds(59));
    assertThat(rig.ids()).containsExactly("remote");

    rig.pass(Duration.ofSeconds(2));
    assertThat(rig.ids()).isEmpty();
    assertThat(rig.stored).isEmpty();
  }

  @Test
  void aChangeIsShownOnceItIsStored() {
    rig.start(List.of(A));
    rig.durable = new CompletableFuture<>();
    rig.answers(A, "edge-1");
    assertThat(rig.ids()).containsExactly(A);

    rig.durable.complete(null);
    rig.drain();
    assertThat(rig.ids()).containsExactly("edge-1");
  }

  @Test
  void aStoreThatHangsDelaysAChangeOnlyBriefly() {
    rig.start(List.of(A));
    rig.durable = new CompletableFuture<>();
    rig.answers(A, "edge-1");

    await().until(() -> !rig.tasks.isEmpty());
    rig.drain();
    assertThat(rig.ids()).containsExactly("edge-1");
  }

  @Test
  void secondLooksAreLimitedToTwoAnInterval() {
    rig.start(List.of(A));
    rig.assessor = (m, e, p, now) -> wantingAnotherLook(HealthModel.assess(m, e, p, now));
    for (int i = 0; i < 9; i++) {
      rig.answers(A, "edge-1");
    }
    assertThat(rig.earlyPolls).hasSize(2);

    rig.now = rig.now.plus(Rig.POLICY.interval());
    rig.answers(A, "edge-1");
    assertThat(rig.earlyPolls).hasSize(3);
  }

  @Test
  void callersShareOneEarlyPollASecond() {
    rig.start(List.of(A, B));
    rig.earlyPolls.clear();
    for (int i = 0; i < 9; i++) {
      rig.tracker.pollSoon(Set.of(A));
    }

    assertThat(rig.earlyPolls).containsExactly(A);
  }

  @Test
  void aBugInTheModelMakesThatProxyUnknown() {
    rig.start(List.of(A));
    rig.answers(A, "edge-1");
    rig.assessor =
        (memory, evidence, policy, now) -> {
          if (evidence.admin().latest() != null) {
            throw new IllegalStateException();
          }
          return HealthModel.assess(memory, evidence, policy, now);
        };
    rig.answers(A, "edge-1");

    assertThat(verdictOf("edge-1")).isEqualTo(Verdict.UNKNOWN);
    assertThat(rig.view.find("edge-1").assessment().reason()).contains("IllegalStateException");
  }

  private static Outcome wantingAnotherLook(Outcome outcome) {
    Assessment a = outcome.assessment();
    Assessment wanting = Samples.wantingAnotherLook(a, a.adminReadAt());
    return new Outcome(wanting, outcome.memory(), false, List.of(), List.of());
  }

  /** Whether it is ready on its return, while its state cannot be read and so nothing can latch. */
  private boolean isReadyAfterAGapInDiscovery(Duration gap) {
    rig.tracker.setTargets(List.of());
    rig.pass(gap);
    rig.tracker.setTargets(Rig.targets(List.of(A)));
    rig.drain();
    assertThat(rig.view.find(A).assessment().readiness().latched())
        .as("before it answers")
        .isFalse();
    rig.state = ServerState.UNKNOWN;
    rig.answers(A, "edge-1");
    return rig.view.find("edge-1").assessment().readiness().latched();
  }

  @Test
  void readinessOutlivesAShortGapInDiscovery() {
    rig.start(List.of(A)).answers(A, "edge-1");

    assertThat(isReadyAfterAGapInDiscovery(Duration.ofMinutes(1))).isTrue();
    assertThat(isReadyAfterAGapInDiscovery(Departures.KEPT.plusSeconds(1))).isFalse();
  }

  @Test
  void targetsThatPassThroughDoNotPileUp() {
    rig.start(List.of(A)).answers(A, "edge-1");
    for (String passing : addresses(Departures.LEAST_ROOM)) {
      rig.tracker.setTargets(Rig.targets(List.of(passing)));
      rig.answers(passing, "at-" + passing);
    }

    assertThat(isReadyAfterAGapInDiscovery(Duration.ofMinutes(1))).isFalse();
  }

  @Test
  void aLargeFleetOutlivesAGapInDiscoveryWhole() {
    List<String> others = addresses(Departures.LEAST_ROOM);
    rig.start(Stream.concat(Stream.of(A), others.stream()).toList()).answers(A, "edge-1");
    others.forEach(other -> rig.answers(other, "at-" + other));

    assertThat(isReadyAfterAGapInDiscovery(Duration.ofMinutes(1))).isTrue();
  }

  private static List<String> addresses(int count) {
    return IntStream.range(0, count).mapToObj(i -> "127.0.0.1:" + (20_000 + i)).toList();
  }

  @Test
  void onlyTheStoredProxiesThatAreStillThereResume() {
    rig.start(List.of(A, B)).answers(A, "edge-1");
    rig.answers(B, "edge-2");

    Rig restarted = new Rig();
    restarted.stored.putAll(rig.stored);
    restarted.start(List.of(A));

    assertThat(restarted.resumed).containsExactly("edge-1");
  }

  @Test
  void anotherProcessAtAReturningAddressInheritsNoReadiness() {
    rig.start(List.of(A)).answers(A, "edge-1");
    rig.startedAt = rig.now;

    assertThat(isReadyAfterAGapInDiscovery(Duration.ofMinutes(1))).isFalse();
  }

  @Test
  void anotherNodeAtTheSameAddressHasAHistoryOfItsOwn() {
    rig.start(List.of(A)).answers(A, "edge-1");
    rig.history.clear();

    rig.startedAt = rig.now;
    rig.answers(A, "edge-2");

    assertThat(rig.history)
        .containsExactly(
            "edge-1 verdict ok>null", "edge-2 sync null>unknown", "edge-2 verdict null>ok");
  }
}
