package dev.afterack.server.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PruningPauseTest {
  private Duration elapsed = Duration.ZERO;
  private Instant setTo = Instant.EPOCH;
  private final PruningPause pause =
      new PruningPause(() -> setTo.plus(elapsed), () -> elapsed.toNanos());

  @Test
  void aLeapForwardIsBelievedOnlyAfterADay() {
    elapsed = Duration.ofDays(400);
    assertThat(pause.holds()).isFalse();

    setTo = setTo.plus(Duration.ofDays(400));
    assertThat(pause.holds()).isTrue();
    elapsed = elapsed.plus(PruningPause.LENGTH).minusSeconds(1);
    assertThat(pause.holds()).isTrue();
    elapsed = elapsed.plusSeconds(1);
    assertThat(pause.holds()).isFalse();
  }
}
