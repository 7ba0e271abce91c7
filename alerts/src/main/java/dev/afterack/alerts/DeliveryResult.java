package dev.afterack.alerts;

import dev.afterack.model.Word;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at a delivery ended.
 *
 * @param detail the answer or the failure. It is logged and shown, so it holds no URL or key
 * @param retryAfter the least time that the receiver asked to be left alone; null if it did not
 */
public record DeliveryResult(Kind kind, String detail, @Nullable Duration retryAfter) {
  /** What becomes of the message. */
  public enum Kind implements Word {
    DELIVERED,
    /** It may work later, or after the receiver's settings are corrected. */
    RETRY,
    /** This message will never be accepted, though others may be. */
    REFUSED
  }

  public static DeliveryResult delivered(String detail) {
    return new DeliveryResult(Kind.DELIVERED, detail, null);
  }

  public static DeliveryResult retry(String detail) {
    return new DeliveryResult(Kind.RETRY, detail, null);
  }

  public static DeliveryResult retryAfter(String detail, Duration wait) {
    return new DeliveryResult(Kind.RETRY, detail, wait);
  }

  public static DeliveryResult refused(String detail) {
    return new DeliveryResult(Kind.REFUSED, detail, null);
  }
}
