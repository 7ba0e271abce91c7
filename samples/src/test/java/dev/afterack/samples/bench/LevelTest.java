package dev.afterack.samples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LevelTest {
  private static final Level.Measure ROWS = new Level.Measure("rows", 5, 20);

  @Test
  void steadyGrowthIsNoLevel() {
    assertThat(of(sample -> sample).holds()).isFalse();
  }

  @Test
  void growthThatBeginsLateIsNoLevel() {
    assertThat(of(sample -> 100 + 5 * Math.max(0, sample - 60)).holds()).isFalse();
  }

  @Test
  void fillingUpSweepsAndASpikeAreLevel() {
    assertThat(of(sample -> Math.min(sample, 30) * 100).holds()).isTrue();
    assertThat(of(sample -> 1_000 + sample % 3 * 500).holds()).isTrue();
    assertThat(of(sample -> sample == 89 ? 1_000 : 10).holds()).isTrue();
  }

  private static Level of(LongUnaryOperator figure) {
    return Level.of(
        ROWS,
        LongStream.of(0, 30, 60)
            .mapToObj(from -> LongStream.range(from, from + 30).map(figure).boxed().toList())
            .toList());
  }
}
