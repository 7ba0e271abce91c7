package dev.afterack.server.fleet;

import dev.afterack.model.ClockSteps;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the fleet start afresh when the clock steps, since the age of evidence, grace periods and
 * drain times were all counted by the old one. It runs on the fleet's thread.
 */
final class ClockWatch {
  private static final Logger log = LoggerFactory.getLogger(ClockWatch.class);

  private final ClockSteps steps;
  private final Supplier<CompletableFuture<Void>> startAfresh;
  private volatile CompletableFuture<Void> shown = CompletableFuture.completedFuture(null);

  /** What {@code startAfresh} gives completes when the view holds nothing from before. */
  ClockWatch(ClockSteps steps, FleetView view, Supplier<CompletableFuture<Void>> startAfresh) {
    this.steps = steps;
    this.startAfresh = startAfresh;
    view.doubtClockWhile(() -> steps.isPending() || !shown.isDone());
  }

  /** Call it before anything that goes by the clock. */
  void check() {
    CompletableFuture<Void> before = shown;
    if (steps.isPending()) {
      shown = new CompletableFuture<>();
    }
    try {
      Duration step = steps.take();
      if (!step.isZero()) {
        log.warn("The clock has stepped by {} s, so every proxy is read afresh", step.toSeconds());
        before = startAfresh.get();
      }
    } finally {
      shown = before;
    }
  }
}
