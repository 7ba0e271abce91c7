package dev.afterack.server.cli;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Decides when G1 collects its old generation, if the launcher asks for that, which then also makes
 * the collection a concurrent one. G1 itself goes by the heap's present size: one that is kept
 * small is marked without a break, and one that is left to grow is never made smaller.
 */
final class HeapUpkeep {
  private static final double GROWTH = 1.25;
  private static final long LEAST_GROWTH_BYTES = 32 << 20;

  /** Leaves room for the young generation, and for what is promoted during the collection. */
  private static final double CROWDED = 0.7;

  private final long mostSeconds;
  private long seconds;

  /** The least that the old generation has held since the last collection began. */
  private long floor;

  HeapUpkeep(long mostSeconds) {
    this.mostSeconds = mostSeconds;
  }

  static void start() {
    HeapUpkeep upkeep = new HeapUpkeep(Long.getLong("afterack.collectEverySeconds", 0));
    if (upkeep.mostSeconds > 0) {
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getName().equals("G1 Old Gen"))
          .forEach(upkeep::watch);
    }
  }

  private void watch(MemoryPoolMXBean old) {
    Runnable look =
        () -> {
          if (isDue(old.getUsage())) {
            System.gc();
          }
        };
    var unused =
        Executors.newSingleThreadScheduledExecutor(HeapUpkeep::daemon)
            .scheduleWithFixedDelay(look, 1, 1, TimeUnit.SECONDS);
  }

  /** Call it once a second. */
  boolean isDue(MemoryUsage old) {
    long used = old.getUsed();
    floor = Math.min(floor, used);
    boolean grown =
        used > floor + LEAST_GROWTH_BYTES
            && (used > GROWTH * (double) floor || used > CROWDED * (double) old.getMax());
    if (++seconds < mostSeconds && !grown) {
      return false;
    }
    seconds = 0;
    floor = used;
    return true;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "afterack-heap");
    thread.setDaemon(true);
    return thread;
  }
}
