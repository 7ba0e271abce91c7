package dev.afterack.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "500ms, 500, 500ms",
    "1.5s, 1500, 1s500ms",
    "1H30m, 5400000, 1h30m",
    "7d, 604800000, 7d",
    "0, 0, 0s"
  })
  void readsAndWrites(String text, long millis, String written) {
    assertThat(Durations.parse(text)).hasMillis(millis);
    assertThat(Durations.format(Duration.ofMillis(millis))).isEqualTo(written);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "15", "-1s", "1 s", "1sx", "99999999999s"})
  void refusesTheRest(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).hasMessageStartingWith(text + " (expected:");
  }
}
