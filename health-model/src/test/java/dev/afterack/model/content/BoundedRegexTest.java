package dev.afterack.model.content;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundedRegexTest {
  @ParameterizedTest
  @ValueSource(strings = {"(a?|b?)", "(|)", "(?:x?)?", "$?", "{0,1}", "(.*a){9}"})
  void givesUpOnChoicesThatMultiplyWhetherOrNotTheyRead(String piece) {
    StringMatcher matcher =
        BoundedRegex.compile("a*+" + piece.repeat(60) + "z|" + piece.repeat(60) + "z");

    assertThat(matcher.test("a".repeat(40))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[[:alpha:]]", "(?x)a#[", "\\c[a]", "^{2000000000}", "[a\\Q]\\E]", "("})
  void cannotTellWhatRe2ReadsOtherwise(String regex) {
    assertThat(BoundedRegex.compile(regex).test("a")).isEmpty();
  }

  @Test
  void countingStepsChangesNoResult() {
    List<String> pieces =
        List.of(
            "a",
            "b",
            ".",
            "|",
            "*",
            "+",
            "?",
            "*?",
            "{2}",
            "{1,}",
            "(a|b)",
            "(?:a?b)",
            "(?i:A)",
            "[a|*]",
            "[^]?]",
            "\\|",
            "\\Q*|\\E",
            "\\x{61}",
            "\\p{L}",
            "^",
            "$",
            "\\b");
    Random random = new Random(1);
    int matches = 0;
    for (int i = 0; i < 5_000; i++) {
      StringBuilder regex = new StringBuilder("a");
      random.ints(random.nextInt(5), 0, pieces.size()).forEach(n -> regex.append(pieces.get(n)));
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(4), 0, 5).forEach(n -> text.append("aab|*".charAt(n)));
      try {
        boolean expected = Pattern.matches(regex.toString(), text);
        matches += expected ? 1 : 0;
        assertThat(BoundedRegex.compile(regex.toString()).test(text.toString()))
            .as("%s on %s", regex, text)
            .contains(expected);
      } catch (PatternSyntaxException notARegex) {
        // Envoy would not have accepted it.
      }
    }
    assertThat(matches).isGreaterThan(100);
  }
}
