package dev.afterack.collector.admin;

import dev.afterack.model.evidence.PollFailure.Cause;

/** Ends a poll without evidence. The message quotes nothing that the target sent. */
final class PollException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Cause kind;
  private final boolean overloads;

  PollException(Cause kind, String message) {
    this(kind, message, kind == Cause.TIMEOUT);
  }

  PollException(Cause kind, String message, boolean overloads) {
    super(message, null, false, false);
    this.kind = kind;
    this.overloads = overloads;
  }

  Cause kind() {
    return kind;
  }

  /** Whether asking again soon would add to the load on a struggling Envoy. */
  boolean overloads() {
    return overloads;
  }
}
