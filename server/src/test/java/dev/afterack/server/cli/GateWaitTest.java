package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Durations;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The waiting itself, on a clock that moves only when it is slept on. */
class GateWaitTest {
  private static final Instant SERVER_TIME = Instant.parse("2001-01-01T00:00:00Z");

  private final List<Map<String, List<String>>> requests = new ArrayList<>();
  private Duration elapsed = Duration.ZERO;

  private interface Script {
    GateAnswer at(long second) throws IOException;
  }

  private GateWait.Standing run(Duration timeout, boolean failFast, Script script)
      throws InterruptedException {
    GateWait.Stopwatch clock =
        new GateWait.Stopwatch() {
          @Override
          public Duration elapsed() {
            return elapsed;
          }

          @Override
          public void sleep(Duration duration) {
            elapsed = elapsed.plus(duration);
          }
        };
    GateSource source =
        (gate, parameters, patience) -> {
          requests.add(parameters);
          return script.at(elapsed.toSeconds());
        };
    elapsed = Duration.ZERO;
    return new GateWait("traffic", Map.of(), timeout, failFast).run(source, clock, unused -> {});
  }

  private static GateAnswer answer(GateStatus status) {
    return new GateAnswer(status, "Why.", 0, 1, List.of(), SERVER_TIME, null);
  }

  private static GateAnswer draining(long second, long until) {
    return new GateAnswer(
        GateStatus.PENDING,
        "Drains.",
        0,
        1,
        List.of(),
        SERVER_TIME.plusSeconds(second),
        SERVER_TIME.plusSeconds(until));
  }

  @Test
  void everyRequestCountsReadsFromTheStartAndNoEarlier() throws InterruptedException {
    run(Duration.ofHours(3), false, second -> answer(GateStatus.PENDING));
    assertThat(requests).hasSize(3 * 3600 + 1);
    for (int second = 0; second < requests.size(); second++) {
      assertThat(Durations.parse(requests.get(second).get("maxAge").get(0)).toMillis())
          .isBetween(second * 998L, second * 1_000L);
      assertThat(Durations.parse(requests.get(second).get("wait").get(0))).isPositive();
    }
  }

  @Test
  void aFaultMayHealUnlessItFailsFast() throws InterruptedException {
    Script heals = second -> answer(second < 9 ? GateStatus.FAIL : GateStatus.PASS);
    assertThat(run(null, false, heals).exitCode()).isZero();
    assertThat(run(Duration.ofSeconds(5), false, heals).exitCode()).isEqualTo(1);
    assertThat(run(null, true, heals).exitCode()).isEqualTo(1);
    assertThat(elapsed).isZero();
    assertThat(run(null, true, second -> answer(GateStatus.UNKNOWN)).exitCode()).isEqualTo(3);
    assertThat(elapsed).isEqualTo(GateWait.DEFAULT_TIMEOUT);
  }

  @Test
  void aKnownTimeIsWaitedOutOnlyWithoutATimeout() throws InterruptedException {
    Script opens =
        second ->
            second < 600
                ? draining(second, 600)
                : answer(second < 603 ? GateStatus.PENDING : GateStatus.PASS);
    assertThat(run(null, false, opens).exitCode()).isZero();
    assertThat(run(GateWait.DEFAULT_TIMEOUT, false, opens).exitCode()).isEqualTo(3);
  }

  @Test
  void aTimeThatKeepsMovingIsNotChased() throws InterruptedException {
    assertThat(run(null, false, second -> draining(second, second + 600)).exitCode()).isEqualTo(3);
    assertThat(elapsed).isBetween(Duration.ofMinutes(15), Duration.ofMinutes(16));
  }

  @Test
  void anAnswerFromBeforeTheServerLeftTellsNothing() throws InterruptedException {
    Script leaves =
        second -> {
          if (second > 2) {
            throw new IOException("gone");
          }
          return answer(GateStatus.FAIL);
        };
    GateWait.Standing end = run(Duration.ofSeconds(9), false, leaves);
    assertThat(end.exitCode()).isEqualTo(3);
    assertThat(new WaitReport("traffic").result(end))
        .containsExactly("unknown after 9s: gone", "Its last answer was 0 of 1 ready for traffic.");
  }
}
