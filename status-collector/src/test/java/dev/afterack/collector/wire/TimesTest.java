package dev.afterack.collector.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-02-29T23:58:57Z",
        "2024-02-29T23:58:57.Z",
        "1999-12-31T01:02:03.04Z",
        "2026-01-02T03:04:05.123456789Z",
        "2016-12-31T23:59:60Z",
        "2016-12-31T24:00:00Z",
        "2024-02-29T23:58:57+01:00"
      })
  void readsWhatTheJdkDoes(String time) {
    assertThat(Times.parse(time)).isEqualTo(Instant.parse(time));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Z",
        "2023-02-29T00:00:00Z",
        "2024-01-01T00:00:0xZ",
        "2024-01-01T00:00:00.1234567890Z"
      })
  void refusesWhatIsNoTime(String text) {
    assertThat(Times.parse(text)).isNull();
  }

  @Test
  void aYearOfMoreThanFourDigitsIsNoTime() {
    assertThat(Times.parse("+1000000000-12-31T23:59:59Z")).isNull();
    assertThat(Times.parse("-1000000000-01-01T00:00:00Z")).isNull();
  }
}
