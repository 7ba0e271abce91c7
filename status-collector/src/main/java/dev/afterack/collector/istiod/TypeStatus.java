package dev.afterack.collector.istiod;

import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far one type has got on one connection.
 *
 * @param sent the nonce of the latest response, which is new for each; empty if there was none
 * @param error the text of a NACK that no ACK has followed, redacted
 */
record TypeStatus(String sent, String acked, @Nullable Instant sentAt, String error) {
  Delivery delivery() {
    if (!error.isEmpty()) {
      return Delivery.NACKED;
    }
    return sent.isEmpty() ? Delivery.NOT_SENT : sent.equals(acked) ? Delivery.ACKED : Delivery.SENT;
  }

  /** Without a version: istiod stamps each push, and Envoy keeps older ones or none. */
  Intended of(@Nullable Content content) {
    return new Intended(delivery(), "", content, sentAt, error);
  }
}
