package dev.afterack.model.content;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrintedHexTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "serial=0A1B",
        "Serial Number:\n    0a:1b",
        "0A-1B",
        "\u200e0a 1b",
        "0a\u00a01b",
        "0x0A1B"
      })
  void readsWhatToolsPrint(String printed) {
    assertThat(PrintedHex.digits(printed)).isEqualTo("0a1b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":", "serial=-0A1B", "shop-cert"})
  void findsNoDigitsInWhatIsNoHexNumber(String text) {
    assertThat(PrintedHex.digits(text)).isEmpty();
  }
}
