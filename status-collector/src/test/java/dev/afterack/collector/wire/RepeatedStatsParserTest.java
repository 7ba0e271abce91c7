package dev.afterack.collector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.evidence.Stats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RepeatedStatsParserTest {
  private static final List<String> NAMES =
      List.of(
          "a.b",
          "a-b.c",
          "cluster.é|80.update_success",
          "Aa",
          "BB",
          "a.b7",
          "x y",
          "a.c",
          "a.š",
          "a.a",
          "z".repeat(300));

  private static <T> T parse(AnswerParser<T> parser, String text, int chunk) {
    byte[] bytes = text.getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at += chunk) {
      parser.feed(bytes, at, Math.min(chunk, bytes.length - at));
    }
    return parser.finish();
  }

  private static String answer(Random random) {
    List<String> values =
        List.of(
            "0",
            "7",
            "1790000000000",
            "18446744073709551615",
            "\"a: 1\"",
            "P0(nan,1) P25(nan,1)",
            "5\r",
            "\"two\na.b: 9\nlines\"",
            "",
            "5x");
    List<String> lines = new ArrayList<>();
    NAMES.stream()
        .filter(name -> random.nextInt(8) > 0)
        .forEach(
            name ->
                lines.add(
                    name
                        + ": "
                        + values.get(random.nextInt(random.nextInt(4) > 0 ? 3 : values.size()))));
    if (random.nextBoolean()) {
      Collections.sort(lines);
    } else {
      Collections.shuffle(lines, random);
    }
    return String.join("\n", lines) + "\n";
  }

  @Property(seed = "1", tries = 500)
  void readsWhatAFirstReadWould(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 800) int chunk) {
    Random random = new Random(seed);
    Stats before = parse(after(Stats.EMPTY), answer(random), chunk);
    String text = answer(random);
    Map<String, Long> expected =
        parse(new StatsParser(name -> true, List.of()), text, chunk).numbers();
    Stats after = parse(after(before), text, chunk);
    assertThat(after.names("")).containsExactlyInAnyOrderElementsOf(expected.keySet());
    expected.forEach((name, value) -> assertThat(after.value(name)).isEqualTo(value));
  }

  @Test
  void eachProxyKeepsItsOwnValuesWhenAllGainTheSameStats() {
    Stats before = parse(after(Stats.EMPTY), "b: 1\nd: 1\n", 99);
    Stats one = parse(after(before), "a: 1\nb: 2\nc: 3\nd: 4\ne: 5\n", 99);
    Stats other = parse(after(before), "a: 6\nb: 7\nc: 8\nd: 9\ne: 10\n", 99);
    assertThat(other.names()).isSameAs(one.names());
    assertThat(other.names("").stream().map(other::value)).containsExactly(6L, 7L, 8L, 9L, 10L);
  }

  @Test
  void namesThatDifferInOneCharacterAreToldApart() {
    String name = "a".repeat(21);
    Stats before = parse(after(Stats.EMPTY), name + ": 1\n", 99);
    for (int at = 0; at < name.length(); at++) {
      String other = name.substring(0, at) + "b" + name.substring(at + 1);
      assertThat(parse(after(before), other + ": 1\n", 99).names("")).containsExactly(other);
    }
  }

  @Test
  void proxiesWithTheSameStatsShareTheirNames() {
    Stats one = parse(after(Stats.EMPTY), "a: 1\nb: 2\n", 3);
    Stats other = parse(after(Stats.EMPTY), "b: 5\na: 6\n", 99);
    assertThat(other.names()).isSameAs(one.names());
  }

  @Test
  void anotherProgramsAnswerIsRefused() {
    assertThatThrownBy(() -> parse(after(Stats.EMPTY), "<html>\n", 9))
        .isInstanceOf(MalformedAnswerException.class);
  }

  private static RepeatedStatsParser after(Stats before) {
    return new RepeatedStatsParser(before.names(), Map.of(), names -> {});
  }
}
