package dev.afterack.samples.bench;

import java.util.List;

/**
 * The medians of one measure in each third of a run. The first third is for filling up, so the last
 * is held to the middle. What grows steadily from nothing is two thirds higher there.
 */
record Level(long first, long middle, long last, long limit) {
  /** It may wander by {@code slack}, or by {@code percent} if that is more. */
  record Measure(String name, long slack, int percent) {}

  static Level of(Measure measure, List<List<Long>> thirds) {
    long middle = median(thirds.get(1));
    return new Level(
        median(thirds.get(0)),
        middle,
        median(thirds.get(2)),
        middle + Math.max(measure.slack(), middle * measure.percent() / 100));
  }

  boolean holds() {
    return last <= limit;
  }

  private static long median(List<Long> samples) {
    return samples.stream().sorted().toList().get(samples.size() / 2);
  }
}
