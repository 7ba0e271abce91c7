package dev.afterack.server.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ClockSteps;
import dev.afterack.model.Verdict;
import dev.afterack.model.gates.Gate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockWatchTest {
  private static final String EDGE = "127.0.0.1:9901";

  private final Rig rig = new Rig().start(List.of(EDGE));
  private final Instant origin = rig.now;
  private Duration stepped = Duration.ZERO;
  private final ClockWatch watch =
      new ClockWatch(
          new ClockSteps(
              () -> rig.now, () -> Duration.between(origin, rig.now).minus(stepped).toNanos()),
          rig.view,
          rig.tracker::startAfresh);

  @ParameterizedTest
  @ValueSource(ints = {-7200, -2, 2, 7200})
  void nothingThatWasReadBeforeAStepCountsAfterIt(int seconds) {
    rig.answers(EDGE, "edge");
    rig.answers(EDGE, "edge");
    assertThat(passes("traffic")).isTrue();

    step(seconds);
    assertThat(rig.view.isClockInDoubt()).isTrue();
    check();
    assertThat(rig.view.isClockInDoubt()).isFalse();
    assertThat(passes("traffic")).isFalse();
    assertThat(passes("readiness")).isTrue();
    assertThat(rig.earlyPolls).contains(EDGE);

    rig.answers(EDGE, "edge");
    assertThat(passes("traffic")).as("after a poll that may have begun before").isFalse();
    rig.refuses(EDGE);
    assertThat(rig.view.find("edge").assessment().adminReadAt()).isNull();
    rig.answers(EDGE, "edge");
    assertThat(passes("traffic")).isTrue();
  }

  @Test
  void aLeapForwardEndsNoGracePeriod() {
    rig.answers(EDGE, "edge");
    rig.refuses(EDGE);

    step(7200);
    check();
    for (int i = 0; i < 3; i++) {
      rig.refuses(EDGE);
    }
    assertThat(rig.view.find("edge").assessment().findings()).isEmpty();

    rig.pass(Rig.POLICY.grace());
    rig.refuses(EDGE);
    assertThat(rig.view.find("edge").assessment().findings()).hasSize(1);
  }

  @Test
  void aProcessThatWasSuspendedHasOldEvidenceAndNoAlarm() {
    rig.answers(EDGE, "edge");

    rig.now = rig.now.plusSeconds(7200);
    assertThat(rig.view.isClockInDoubt()).isFalse();
    assertThat(passes("traffic")).isFalse();

    rig.refuses(EDGE);
    assertThat(rig.view.find("edge").assessment().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(rig.view.find("edge").assessment().findings()).isEmpty();
  }

  @Test
  void evidenceFromTheFutureIsNotFreshEvenIfNoStepWasSeen() {
    rig.answers(EDGE, "edge");

    rig.now = rig.now.minusSeconds(7200);
    assertThat(passes("traffic")).isFalse();
    rig.refuses(EDGE);
    assertThat(rig.view.find("edge").assessment().verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  private void step(int seconds) {
    stepped = stepped.plusSeconds(seconds);
    rig.now = rig.now.plusSeconds(seconds);
  }

  private void check() {
    watch.check();
    rig.drain();
  }

  private boolean passes(String gate) {
    return Gate.named(gate, Map.of()).decide(rig.view.proxies(), rig.now, null).pass();
  }
}
