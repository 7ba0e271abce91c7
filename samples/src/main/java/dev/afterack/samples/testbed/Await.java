package dev.afterack.samples.testbed;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for conditions, with a limit that only a real failure reaches on a loaded machine. */
public final class Await {
  public static final Duration LIMIT =
      Duration.ofSeconds(Long.getLong("afterack.patienceSeconds", 60));

  private static final long LONGEST_PAUSE_MILLIS = 250;
  private static final long LONGEST_REST_MILLIS = 1_000;

  private Await() {}

  public static void until(String what, BooleanSupplier condition) {
    value(() -> what, () -> condition.getAsBoolean() ? Optional.of(true) : Optional.empty());
  }

  /** Returns the first value that {@code attempt} gives. {@code what} is read only on failure. */
  public static <T> T value(Supplier<String> what, Supplier<Optional<T>> attempt) {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    for (long millis = 20; ; millis = Math.min(2 * millis, LONGEST_PAUSE_MILLIS)) {
      long began = System.nanoTime();
      Optional<T> result = attempt.get();
      if (result.isPresent()) {
        return result.get();
      }
      if (System.nanoTime() - deadline > 0) {
        throw new TestBedException("waited " + LIMIT.toSeconds() + "s for " + what.get());
      }
      // On a busy machine, asking without a rest would starve what is being waited for.
      long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
      pause(Duration.ofMillis(Math.max(millis, Math.min(2 * took, LONGEST_REST_MILLIS))));
    }
  }

  public static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TestBedException("interrupted", e);
    }
  }
}
