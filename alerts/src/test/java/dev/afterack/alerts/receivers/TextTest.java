package dev.afterack.alerts.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void aCutFallsBetweenCharactersAndEscapes() {
    List<String> characters = List.of("a", "&", "é", "e\u0301", "商", "😀", "👩\u200d🚒");
    var random = new Random(7);
    for (int round = 0; round < 2000; round++) {
      var text = new StringBuilder();
      Set<String> cuts = new HashSet<>();
      for (int i = random.nextInt(20); i > 0; i--) {
        cuts.add(escape(text.toString()) + "…");
        text.append(characters.get(random.nextInt(characters.size())));
      }
      int limit = 3 + random.nextInt(60);
      String whole = escape(text.toString());
      String line = Text.line(text.toString(), limit, TextTest::escape);

      assertThat(line).isIn(bytes(whole) <= limit ? Set.of(whole) : cuts);
      assertThat(bytes(line)).isLessThanOrEqualTo(limit);
    }
  }

  @Test
  void aNameCannotStartALineOrTurnTheText() {
    assertThat(Text.line("a\r\nFix: b\033" + (char) 0x202e + (char) 0xd800, 100))
        .isEqualTo("a Fix: b\ufffd\ufffd\ufffd");
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;");
  }

  private static int bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }
}
