package dev.afterack.collector.istiod;

import dev.afterack.model.evidence.PollFailure;
import java.time.Instant;

/** A request that gave no usable answer. The message quotes nothing that istiod sent. */
final class IstiodException extends Exception {
  private static final long serialVersionUID = 1;

  private final PollFailure.Cause kind;

  IstiodException(PollFailure.Cause kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  PollFailure at(Instant time) {
    return new PollFailure(kind, String.valueOf(getMessage()), time);
  }
}
