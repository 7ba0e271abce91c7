package dev.afterack.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.graph.KeyIndex;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatusesTest {
  private final Random random = new Random(1);

  @Test
  void packingLosesNothingAndHidesNoChange() {
    SortedMap<ResourceKey, ResourceStatus> plain = new TreeMap<>();
    IntStream.range(0, 200).forEach(i -> put(plain, i, ResourceState.EFFECTIVE));
    SortedMap<ResourceKey, ResourceStatus> packed = new TreeMap<>();
    int leftOut = 0;
    for (int step = 0; step < 200; step++) {
      var before = packed;
      int number = random.nextInt(step % 10 == 0 ? 300 : 200);
      ResourceKey changed = ResourceKey.parse("cluster/c" + number);
      put(plain, number, step % 40 == 0 ? ResourceState.FAILED : ResourceState.EFFECTIVE);
      packed =
          Statuses.of(
              KeyIndex.of(plain.keySet()),
              before,
              key -> !key.equals(changed),
              (key, was) -> plain.get(key));

      assertThat(packed).isEqualTo(plain);
      Collection<ResourceStatus> noteworthy = Statuses.noteworthy(packed, before);
      for (ResourceStatus status : plain.values()) {
        if (!noteworthy.contains(status)) {
          leftOut++;
          assertThat(status).isEqualTo(before.get(status.key()));
          assertThat(status.state()).isEqualTo(ResourceState.EFFECTIVE);
        }
      }
    }
    assertThat(leftOut).isGreaterThan(5_000);
    assertThat(Statuses.outlines(packed).stream().map(each -> each.key() + " " + each.state()))
        .containsExactlyElementsOf(
            plain.values().stream().map(each -> each.key() + " " + each.state()).toList());
    assertThat(Statuses.of(KeyIndex.of(plain.keySet()), packed, key -> false, (key, was) -> was))
        .isSameAs(packed);
    assertThat(Statuses.notEffective(packed))
        .isNotEmpty()
        .containsExactlyElementsOf(
            plain.values().stream().filter(each -> each.state().isFault()).toList());
  }

  @Test
  void aNewKeyLeavesMostPagesAlone() {
    SortedMap<ResourceKey, ResourceStatus> plain = new TreeMap<>();
    IntStream.range(1, 1_000).forEach(i -> put(plain, i, ResourceState.EFFECTIVE));
    var before = pack(plain, new TreeMap<>());
    put(plain, 0, ResourceState.EFFECTIVE);
    assertThat(Statuses.noteworthy(pack(plain, before), before)).hasSizeBetween(1, 100);
  }

  private static SortedMap<ResourceKey, ResourceStatus> pack(
      Map<ResourceKey, ResourceStatus> plain, SortedMap<ResourceKey, ResourceStatus> before) {
    return Statuses.of(
        KeyIndex.of(plain.keySet()), before, key -> false, (key, was) -> plain.get(key));
  }

  private void put(Map<ResourceKey, ResourceStatus> map, int number, ResourceState state) {
    ResourceKey key = ResourceKey.parse("cluster/c" + number);
    var past =
        new Provenance(
            time(),
            time(),
            random.nextBoolean() ? null : time(),
            List.of(text()),
            random.nextBoolean(),
            random.nextBoolean(),
            List.of(),
            List.of(),
            random.nextBoolean());
    map.put(
        key,
        new ResourceStatus(
            key,
            state,
            random.nextBoolean(),
            text(),
            text(),
            text(),
            Trees.content("{a: " + text() + "}"),
            null,
            time(),
            List.of(key),
            List.of(),
            past));
  }

  private Instant time() {
    return Instant.ofEpochSecond(random.nextInt(1_000));
  }

  private String text() {
    return "t" + random.nextInt(5);
  }
}
