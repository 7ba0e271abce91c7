package dev.afterack.alerts;

import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Somewhere that notifications go. It is handed one at a time, and leaves retries to its caller.
 */
public interface Receiver {
  /** As the config names it. What waits for a receiver is kept under this name. */
  String name();

  /**
   * Makes one attempt, without blocking. A stage that fails, or takes over a minute, is retried.
   * With several replicas, one that accepts is a delivery: refreshes bring the others up to date.
   */
  CompletionStage<DeliveryResult> send(Notification notification);

  /**
   * How often it must hear again of all that fires, because it lets alerts expire; null if never.
   * No refresh is sent while nothing fires, or ahead of a message that waits.
   */
  default @Nullable Duration refreshEvery() {
    return null;
  }
}
