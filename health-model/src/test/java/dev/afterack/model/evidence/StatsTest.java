package dev.afterack.model.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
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
    Set<String> raised = new TreeSet<>();
    random.ints(3, 0, numbers.size()).forEach(i -> raised.add("s" + i));
    raised.forEach(name -> numbers.merge(name, 1L, Long::sum));
    Stats later = Stats.of(numbers, Map.of());
    List<String> told = new ArrayList<>();
    later.forEachDifference(stats, told::add);
    assertThat(later).isNotEqualTo(stats);
    assertThat(told).containsExactlyElementsOf(raised);

    numbers.remove("s0");
    numbers.put("s1000", 0L);
    raised.addAll(List.of("s0", "s1000"));
    told.clear();
    Stats.of(numbers, Map.of()).forEachDifference(stats, told::add);
    assertThat(told).containsExactlyElementsOf(raised);
  }
}
