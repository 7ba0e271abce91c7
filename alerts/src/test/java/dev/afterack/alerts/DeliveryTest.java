package dev.afterack.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeliveryTest {
  private final AlertRig rig = AlertRig.running(4);

  private void fireAndResolve(String cluster) {
    rig.set("p0", rig.rejected(cluster));
    rig.pass(40, 20);
    rig.pass(20, 20);
    rig.set("p0");
    rig.pass(60, 20);
  }

  @Test
  void aDeadReceiverDelaysNoOtherAndCatchesUpInOrder() {
    ScriptedReceiver other = rig.addReceiver("other");
    rig.pass(2);
    rig.ops.setUp(false);
    fireAndResolve("a");
    assertThat(other.heard()).containsExactly("new firing a", "resolved resolved -a");
    assertThat(rig.status().pending()).isEqualTo(2);
    assertThat(rig.status().lastError()).isEqualTo("503");
    assertThat(rig.status().oldestPendingAt()).isEqualTo(other.accepted.get(0).at());

    rig.ops.setUp(true);
    rig.pass(61);
    assertThat(rig.ops.heard()).isEqualTo(other.heard());
    assertThat(rig.ops.attempts.stream().map(Notification::id).distinct()).hasSize(2);
    assertThat(rig.status().ok()).isTrue();
    assertThat(rig.store.outbox).isEmpty();
  }

  @Test
  void backsOffWithJitterUpToAMinute() {
    List<Instant> times = new ArrayList<>();
    rig.ops.answer =
        unused -> {
          times.add(rig.now);
          return DeliveryResult.retry("503");
        };
    rig.set("p0", rig.rejected("a"));
    rig.pass(1200);
    List<Long> gaps =
        IntStream.range(1, times.size())
            .mapToObj(i -> Duration.between(times.get(i - 1), times.get(i)).toSeconds())
            .toList();
    assertThat(gaps.get(0)).isEqualTo(1);
    List<Long> late = gaps.subList(6, gaps.size());
    assertThat(late).allMatch(gap -> gap >= 30 && gap <= 60);
    assertThat(Set.copyOf(late)).hasSizeGreaterThan(3);
  }

  @Test
  void honoursRetryAfterAlsoAcrossAReload() {
    rig.ops.answer = unused -> DeliveryResult.retryAfter("429", Duration.ofMinutes(5));
    rig.set("p0", rig.rejected("a"));
    rig.pass(31);
    rig.ops.setUp(true);
    rig.route();
    rig.pass(299);
    assertThat(rig.ops.attempts).hasSize(1);
    rig.pass(1);
    assertThat(rig.ops.accepted).hasSize(1);
  }

  @Test
  void retriesAReceiverThatHangsOrThrowsAndShowsNoExceptionText() {
    rig.ops.hangs = true;
    rig.set("p0", rig.rejected("a"));
    rig.pass(92);
    assertThat(rig.status().lastError()).isEqualTo("no answer within 1m");
    rig.ops.hangs = false;
    rig.ops.answer =
        unused -> {
          throw new IllegalStateException("https://hooks.example/secret");
        };
    rig.pass(5);
    assertThat(rig.status().lastError()).isEqualTo("failed with IllegalStateException");
    rig.ops.setUp(true);
    rig.pass(60);
    assertThat(rig.ops.heard()).containsExactly("new firing a");
  }

  @Test
  void aRefusedMessageIsShownBlocksNothingAndIsNotFollowedByAResolved() {
    rig.ops.answer = unused -> DeliveryResult.refused("400 too long");
    rig.set("p1", rig.rejected("refused"));
    rig.pass(40);
    assertThat(rig.status().refused()).isEqualTo(1);
    assertThat(rig.status().lastRefusal()).contains("400 too long", "\"refused\"");

    rig.ops.setUp(true);
    rig.restart();
    rig.pass(2);
    rig.set("p1");
    fireAndResolve("a");
    assertThat(rig.ops.heard()).containsExactly("new firing a", "resolved resolved -a");
    assertThat(rig.store.outbox).isEmpty();
  }

  @Test
  void aRefusedPageIsOfferedAgainAtItsRepeat() {
    rig.ops.answer = unused -> DeliveryResult.refused("400");
    rig.set("p1", rig.rejected("a"));
    rig.pass(40);
    rig.ops.setUp(true);
    rig.pass(3700, 20);
    rig.set("p1");
    rig.pass(40);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "resolved resolved -a");
  }

  @Test
  void aFullOutboxKeepsTheLatestStateOfEveryAlertThatMatters() {
    rig.set("p1", rig.rejected("told1"));
    rig.set("p2", rig.rejected("told2"));
    rig.pass(40);
    rig.ops.setUp(false);
    fireAndResolve("first");
    rig.set("p1");
    rig.set("p3", rig.rejected("lasting"));
    fireAndResolve("second");
    rig.set("p2");
    for (int i = 0; i < Outbox.LIMIT / 2 + 20; i++) {
      fireAndResolve("c" + i);
    }
    assertThat(rig.store.outbox.size())
        .isEqualTo(rig.status().pending())
        .isBetween(Outbox.LIMIT - 1, Outbox.LIMIT);
    assertThat(rig.status().lastRefusal()).contains("dropped");

    rig.restart();
    rig.ops.setUp(true);
    rig.pass(200);
    assertThat(rig.ops.heard())
        .startsWith("new firing told1 told2", "new firing first", "resolved resolved -first")
        .contains(
            "resolved resolved -told1 -told2",
            "new firing lasting second",
            "resolved resolved -c269")
        .doesNotContain("new firing c1", "resolved resolved -c1");
  }

  @Test
  void refreshesAllThatWasToldEvenIfSilencedAndStoresNothingForIt() {
    rig.ops.refreshEvery = Duration.ofSeconds(60);
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.silence(AlertMatcher.ANY, 9000);
    rig.set("p1", rig.rejected("never-told"));
    rig.pass(40);
    int commits = rig.store.commits.size();
    rig.pass(120);
    rig.restart();
    rig.pass(1);
    assertThat(rig.store.commits).hasSize(commits);
    assertThat(rig.ops.heard().stream().skip(1)).hasSize(4).containsOnly("refresh firing a");
  }

  @Test
  void aReloadHandsWhatWaitsToTheNewReceiverOfThatName() {
    rig.ops.setUp(false);
    rig.set("p0", rig.rejected("a"));
    rig.pass(600);
    rig.receivers.clear();
    rig.route();
    rig.pass(600);
    ScriptedReceiver mended = rig.addReceiver("ops");
    rig.pass(1);
    assertThat(mended.heard()).containsExactly("new firing a");
  }

  @Test
  void aRemovedReceiverHearsTheEndOfItsPageAndNothingElse() {
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.receivers.clear();
    rig.route();
    rig.set("p1", rig.rejected("b"));
    rig.pass(200_000, 1000);
    rig.set("p0");
    rig.pass(60);
    assertThat(rig.ops.heard()).containsExactly("new firing a", "resolved resolved -a");
  }

  @Test
  void aPageThatStillWaitedGoesToARemovedReceiverOnlyIfItReturns() {
    rig.ops.setUp(false);
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.receivers.clear();
    rig.route();
    rig.ops.setUp(true);
    rig.pass(200);
    assertThat(rig.ops.heard()).isEmpty();
    rig.receivers.add(rig.ops);
    rig.route();
    rig.pass(200);
    assertThat(rig.ops.heard()).containsExactly("new firing a");
  }

  @Test
  void aRemovedReceiverIsForgottenAfterADay() {
    rig.ops.setUp(false);
    rig.set("p0", rig.rejected("a"));
    rig.pass(40);
    rig.receivers.clear();
    rig.route();
    rig.set("p0");
    rig.pass(90_000, 1000);
    assertThat(rig.store.outbox).isEmpty();
    assertThat(rig.store.states).isEmpty();
  }
}
