package dev.afterack.model;

/** Whether a resource is in effect. Where several apply, the one declared first wins. */
public enum ResourceState implements Word {
  /** The newest version was refused, whatever was ACKed later. */
  REJECTED,
  /** Accepted, and does not work. */
  FAILED,
  /** Referenced or intended, and not there. */
  MISSING,
  /** Differs from what is intended. */
  STALE,
  /** On its way: sent, warming or fetching. */
  PENDING,
  /** Accepted, and the evidence can neither prove nor refute it. */
  UNVERIFIED,
  /** In use, with proof. */
  EFFECTIVE;

  /** Whether something is known to be wrong. */
  public boolean isFault() {
    return compareTo(PENDING) < 0;
  }
}
