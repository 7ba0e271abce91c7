package dev.afterack.collector.saved;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/** Runs steps in order on another core, one batch while the caller gathers the next. */
final class Batches {
  private static final int SIZE = 256;

  private List<Runnable> gathered = new ArrayList<>();
  private @Nullable ForkJoinTask<?> running;

  /** Throws what an earlier step threw. */
  void add(Runnable step) {
    gathered.add(step);
    if (gathered.size() == SIZE) {
      List<Runnable> batch = next();
      running = ForkJoinTask.adapt(() -> batch.forEach(Runnable::run)).fork();
    }
  }

  /** Returns once every step has run, or throws what one of them threw. */
  void finish() {
    next().forEach(Runnable::run);
  }

  private List<Runnable> next() {
    if (running != null) {
      running.join();
    }
    List<Runnable> batch = gathered;
    gathered = new ArrayList<>();
    return batch;
  }
}
