package dev.afterack.samples.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/**
 * One figure of Envoy, watched against unwatched, beside what chance alone makes of it.
 *
 * @param noisePercent what unwatched differs from unwatched by at most, 19 times in 20, when the
 *     two unwatched slices of each round are dealt to the two sides at random
 */
record Contrast(double unwatched, double watched, double noisePercent) {
  private static final int DEALS = 200;

  /** Three slices that ran one after the other, in any order. */
  record Round(Slice watched, Slice unwatched, Slice alsoUnwatched) {}

  static Contrast of(List<Round> rounds, ToDoubleFunction<Slice> figure) {
    Random random = new Random(0);
    double[] differences = new double[DEALS];
    for (int deal = 0; deal < DEALS; deal++) {
      List<Slice> one = new ArrayList<>();
      List<Slice> other = new ArrayList<>();
      for (Round round : rounds) {
        boolean swapped = random.nextBoolean();
        (swapped ? other : one).add(round.unwatched());
        (swapped ? one : other).add(round.alsoUnwatched());
      }
      differences[deal] =
          Math.abs(
              percent(
                  figure.applyAsDouble(Slice.sum(one)), figure.applyAsDouble(Slice.sum(other))));
    }
    Arrays.sort(differences);
    // As many slices on each side as the noise is measured with.
    return new Contrast(
        figure.applyAsDouble(Slice.sum(rounds.stream().map(Round::unwatched).toList())),
        figure.applyAsDouble(Slice.sum(rounds.stream().map(Round::watched).toList())),
        differences[DEALS * 19 / 20]);
  }

  double differencePercent() {
    return percent(unwatched, watched);
  }

  private static double percent(double from, double to) {
    return 100 * (to - from) / from;
  }
}
