package dev.afterack.server.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.kube.Pod;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class GatedPodTest {
  private static final Pod READY = pod(true, Pod.Condition.TRUE);
  private static final Pod WAITING = pod(true, Pod.Condition.FALSE);
  private final GatedPod judge = new GatedPod(at(0));

  @Test
  void aLatchGrantsNothingWithoutAReadOfThisPod() {
    assertThat(decide(WAITING, GateStatus.PASS, null, 0, 1)).isNull();
    judge.distrust(at(5));
    assertThat(decide(WAITING, GateStatus.PASS, 4, 0, 6)).isNull();
    assertThat(decide(WAITING, GateStatus.PASS, 7, 0, 8)).isEqualTo("Ready");
  }

  @Test
  void aRefusalWithdrawsOnlyOnceASiblingHasAnsweredSince() {
    assertThat(decide(READY, GateStatus.PASS, 1, 1, 2)).isEqualTo("Ready");
    assertThat(decide(READY, GateStatus.FAIL, null, 2, 3)).isNull();
    assertThat(decide(READY, GateStatus.FAIL, null, 2, 600)).isNull();
    assertThat(decide(READY, GateStatus.FAIL, null, 601, 602)).isEqualTo("Down");
  }

  @Test
  void aPodThatWasNeverReachedKeepsItsCondition() {
    for (GateStatus status : GateStatus.values()) {
      assertThat(decide(READY, status, null, 1, 2)).isNull();
      assertThat(decide(READY, status, null, 3, 4)).isNull();
    }
  }

  @Test
  void pendingWithdrawsOnlyAfterAPass() {
    assertThat(decide(READY, GateStatus.PENDING, 1, 0, 2)).isNull();
    assertThat(decide(READY, GateStatus.PASS, 3, 0, 4)).isEqualTo("Ready");
    assertThat(decide(READY, GateStatus.PENDING, 5, 0, 6)).isEqualTo("Pending");
  }

  @Test
  void theNextContainerEarnsItsOwnCondition() {
    assertThat(decide(pod(false, Pod.Condition.TRUE), GateStatus.PASS, 1, 0, 2))
        .isEqualTo("NotRunning");
    assertThat(decide(WAITING, GateStatus.PASS, 1, 0, 3)).isNull();
  }

  private @Nullable String decide(
      Pod pod, GateStatus status, @Nullable Integer readAt, int siblingReadAt, int now) {
    var answer = new GateAnswer(status, "", 0, 1, List.of(), null, null);
    var ruling =
        judge.decide(
            pod,
            new GatedPod.Look(answer, readAt == null ? null : at(readAt), at(siblingReadAt)),
            at(now));
    return ruling == null ? null : ruling.reason();
  }

  private static Pod pod(boolean running, Pod.Condition condition) {
    return new Pod(
        "shop",
        "edge",
        "uid",
        "127.0.0.1",
        1,
        false,
        Map.of(),
        "",
        at(0),
        false,
        true,
        running,
        false,
        condition);
  }

  private static Instant at(int second) {
    return Instant.ofEpochSecond(second);
  }
}
