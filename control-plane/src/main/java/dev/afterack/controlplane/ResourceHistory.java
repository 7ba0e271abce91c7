package dev.afterack.controlplane;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one stream was sent of one resource, and what it answered. Responses are numbered in the
 * order of sending.
 *
 * @param accepted the newest delivery that was ACKed
 * @param rejection the newest NACK, unless something sent since was ACKed
 */
record ResourceHistory(
    Delivery last,
    Instant sentAt,
    long sentIn,
    long answeredUpTo,
    @Nullable Delivery accepted,
    @Nullable Rejection rejection) {

  record Rejection(String details, String version, Instant at) {}

  static ResourceHistory first(Delivery delivery, Instant at, long response) {
    return new ResourceHistory(delivery, at, response, 0, null, null);
  }

  ResourceHistory sent(Delivery delivery, Instant at, long response) {
    return new ResourceHistory(delivery, at, response, answeredUpTo, accepted, rejection);
  }

  ResourceHistory acked(Delivery delivery, long response) {
    return response < answeredUpTo
        ? this
        : new ResourceHistory(last, sentAt, sentIn, response, delivery, null);
  }

  ResourceHistory nacked(Rejection newRejection, long response) {
    return response < answeredUpTo
        ? this
        : new ResourceHistory(last, sentAt, sentIn, response, accepted, newRejection);
  }

  boolean answered() {
    return answeredUpTo >= sentIn;
  }

  boolean rejected() {
    return answered() && rejection != null;
  }
}
