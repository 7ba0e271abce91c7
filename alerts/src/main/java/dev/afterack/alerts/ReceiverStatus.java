package dev.afterack.alerts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How deliveries to one receiver go. Counts are since the engine started.
 *
 * @param pending the messages that wait
 * @param oldestPendingAt since when the oldest has waited
 * @param lastError why the latest attempt failed; null if it did not
 * @param nextAttemptAt when the back-off ends; null if there is none
 * @param failed attempts that did not deliver
 * @param refused messages that were given up, because the receiver will never accept them
 * @param lastRefusal the answer to the latest of those, and what the message was about
 */
public record ReceiverStatus(
    String name,
    int pending,
    @Nullable Instant oldestPendingAt,
    @Nullable String lastError,
    @Nullable Instant lastSuccessAt,
    @Nullable Instant nextAttemptAt,
    long delivered,
    long failed,
    long refused,
    @Nullable String lastRefusal) {
  public boolean ok() {
    return lastError == null;
  }
}
