package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.full;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.Keepsake;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeepsakeJsonTest {
  /** What version 1 stores. Every later version must read it. */
  private static final String STORED =
      """
      {"version":1,"processStart":"2026-03-01T12:00:00.123456Z","verdict":"failing","sync":"nacked",
      "findings":[{"code":"config-rejected","severity":"warning",
      "resource":{"type":"scoped-route","name":"x"},"related":[{"type":"listener","name":"x"}],
      "impact":[{"type":"proxy","name":""}],"message":"message x","fix":"fix x",
      "evidence":[{"source":"/certs","text":"x","at":"2026-03-01T12:00:00.123456001Z"}],
      "since":"2026-03-01T12:00:02.123456Z"}],
      "states":[{"type":"scoped-route","name":"x","state":"rejected",
      "since":"2026-03-01T12:00:03.123456Z"}],"notes":{"x":"x"}}
      """
          .replace("\n", "");

  @Test
  void thePluginsAtFaultAreKept() {
    String stored =
        KeepsakeJson.write(Examples.full("x")).replace("\"fix\":", "\"culprits\":[\"p\"],\"fix\":");
    Keepsake read = KeepsakeJson.read(stored).orElseThrow();

    assertThat(read.findings().get(0).culprits()).containsExactly("p");
    assertThat(KeepsakeJson.read(KeepsakeJson.write(read))).contains(read);
  }

  @Test
  void theStoredFormIsFixed() {
    assertThat(KeepsakeJson.write(full("x"))).isEqualTo(STORED);
    assertThat(KeepsakeJson.read(STORED)).contains(full("x"));
    assertThat(KeepsakeJson.read(KeepsakeJson.write(Keepsake.EMPTY))).contains(Keepsake.EMPTY);
  }

  @Test
  void whatANewerVersionAddedIsSkipped() {
    String newer =
        STORED
            .replace("\"findings\":[", "\"extra\":[1],\"findings\":[{\"code\":\"brand-new\"},")
            .replace("\"states\":[", "\"states\":[{\"type\":\"brand-new\",\"state\":\"failed\"},");
    assertThat(KeepsakeJson.read(newer)).contains(full("x"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{", "[]", "{\"version\":2}", "{\"version\":1,\"processStart\":\"x\"}"})
  void whatCannotBeReadIsAbsent(String text) {
    assertThat(KeepsakeJson.read(text)).isEmpty();
  }
}
