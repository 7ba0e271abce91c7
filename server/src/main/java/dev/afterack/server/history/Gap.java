package dev.afterack.server.history;

import dev.afterack.model.Word;
import java.time.Instant;

/** A time of which history tells nothing, or not all. */
public record Gap(Instant from, Instant to, Reason reason) {
  /** Why. */
  public enum Reason implements Word {
    /** Before this store's history begins. */
    UNRECORDED,
    EXPIRED,
    /** No replica ran, or none could write. */
    NOT_RUNNING,
    DROPPED,
    /** More has happened since than one request reads. */
    TOO_MANY
  }
}
