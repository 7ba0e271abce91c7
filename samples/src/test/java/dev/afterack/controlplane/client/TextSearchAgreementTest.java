package dev.afterack.controlplane.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.gates.TextSearch;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TextSearchAgreementTest {
  private static final List<String> PIECES =
      List.of(
          "a", "f", "\\n", "\"", "\\", ":", " ", "\n", "\t", "\b", "\u001f", "\u007f", "/", "<",
          "é", "\u2028", "😀");

  @Test
  void theClientFindsTextWhereTheGateDoes() {
    Random random = new Random(1);
    int found = 0;
    for (int round = 0; round < 5_000; round++) {
      String held = text(random, 6);
      String json = Struct.of(Map.of("f", new Value.Text(held))).toString();
      String wanted =
          round % 10 == 0 ? "\"f\" : \"" + text(random, 1) : text(random, 1 + round % 2);

      boolean byGate = TextSearch.holds(json, wanted);
      assertThat(Blame.holds(JsonObject.parse(json).toString(), wanted))
          .as("%s in %s", wanted, json)
          .isEqualTo(byGate);
      found += byGate ? 1 : 0;
    }
    assertThat(found).isBetween(500, 4_500);
  }

  private static String text(Random random, int pieces) {
    return random
        .ints(pieces, 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
