package dev.afterack.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HeapUpkeepTest {
  private static final long MAX = 1_000L << 20;

  @Test
  void collectsOnceAQuarterHasBeenAddedToWhatTheLastCollectionLeft() {
    assertThat(dueAt(120, 500, 400, 490, 510, 520)).containsExactly(500L, 510L);
  }

  @Test
  void collectsSoonerWhenTheHeapIsCrowded() {
    assertThat(dueAt(120, 680, 690, 720)).containsExactly(680L, 720L);
  }

  @Test
  void collectsAQuietHeapByTheClock() {
    assertThat(dueAt(3, 10, 11, 12, 13, 14, 15)).containsExactly(12L, 15L);
  }

  private static List<Long> dueAt(long mostSeconds, long... mibEachSecond) {
    HeapUpkeep upkeep = new HeapUpkeep(mostSeconds);
    return LongStream.of(mibEachSecond)
        .filter(mib -> upkeep.isDue(new MemoryUsage(0, mib << 20, MAX, MAX)))
        .boxed()
        .toList();
  }
}
