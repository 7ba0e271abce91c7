package dev.afterack.collector.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SharedKeysMapTest {
  @Property(seed = "1", tries = 200)
  void isEditedLikeAPlainMapAndKeepsWhatIsEqual(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, List<Integer>> map = Map.of();
    for (int step = 0; step < 20; step++) {
      Set<String> askedFor = new HashSet<>();
      Map<String, List<Integer>> fresh = new HashMap<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        String key = "k" + random.nextInt(5);
        if (random.nextInt(8) > 0) {
          askedFor.add(key);
        }
        if (random.nextInt(8) > 0) {
          fresh.put(key, List.of(random.nextInt(2)));
        }
      }
      Map<String, List<Integer>> known = map;
      Map<String, List<Integer>> before = new HashMap<>(known);
      Map<String, List<Integer>> expected = new HashMap<>(known);
      expected.keySet().removeAll(askedFor);
      expected.putAll(fresh);

      map = SharedKeysMap.updated(known, askedFor, fresh);

      assertThat(known).isEqualTo(before);
      assertThat(map).isEqualTo(expected).hasSameHashCodeAs(expected);
      assertThat(expected).isEqualTo(map);
      assertThat(map.equals(known)).isEqualTo(expected.equals(before));
      if (expected.equals(before)) {
        assertThat(map).isSameAs(known);
      }
      map.forEach(
          (key, value) ->
              assertThat(value)
                  .isSameAs(value.equals(known.get(key)) ? known.get(key) : fresh.get(key)));
    }
  }
}
