package dev.afterack.model.evidence;

import dev.afterack.model.Word;
import dev.afterack.model.content.Content;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One resource as the control plane sees it.
 *
 * @param version the newest: after a NACK, the refused one; empty if not given
 * @param content null if not given
 * @param sentAt on the control plane's clock
 * @param error the NACK's text, redacted; otherwise empty
 */
public record Intended(
    Delivery delivery,
    String version,
    @Nullable Content content,
    @Nullable Instant sentAt,
    String error) {

  /** How far it has got. */
  public enum Delivery implements Word {
    ACKED,
    /** It was part of a refused response, though it may not be to blame. */
    NACKED,
    /** Sent, and not answered. */
    SENT,
    NOT_SENT,
    /** The node asks for it, and the control plane has none. */
    ABSENT,
    UNKNOWN
  }
}
