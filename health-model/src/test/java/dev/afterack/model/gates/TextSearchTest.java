package dev.afterack.model.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.content.Value;
import org.junit.jupiter.api.Test;

class TextSearchTest {
  @Test
  void findsLinesThatWereCopiedFromTheApi() {
    String script = new Value.Text("if bot then\n\tdeny(\"\\n\")").toString();

    assertThat(TextSearch.holds(script, "then\\n\\tdeny(\\\"\\\\n")).isTrue();
    assertThat(TextSearch.holds(script, "then\n\tdeny")).isTrue();
    assertThat(TextSearch.holds(script, "then\\ndeny")).isFalse();
  }
}
