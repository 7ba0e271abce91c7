package dev.afterack.model.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StatsTest {
  private static final long[] VALUES = {
    0, 1, 127, 128, 254, 255, 256, 1L << 40, -1, Long.MIN_VALUE
  };

  @Property(seed = "1", tries = 200)
  void keepsEveryValueAndTellsAnyChange(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, Long> numbers = new HashMap<>();
    for (int i = random.nextInt(200); i >= 0; i--) {
      numbers.put("s" + i, VALUES[random.nextInt(VALUES.length)]);
    }

    Stats stats = Stats.of(numbers, Map.of());

    numbers.forEach((name, value) -> assertThat(stats.value(name)).isEqualTo(value));
    assertThat(stats).isEqualTo(Stats.of(numbers, Map.of()));
    numbers.merge("s" + random.nextInt(numbers.size()), 1L, Long::sum);
    assertThat(stats).isNotEqualTo(Stats.of(numbers, Map.of()));
  }
}
