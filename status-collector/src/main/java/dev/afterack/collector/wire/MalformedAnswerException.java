package dev.afterack.collector.wire;

/** An answer is not what Envoy sends. The message never quotes it, since it may hold secrets. */
public final class MalformedAnswerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean foreign;

  public MalformedAnswerException(String message) {
    this(message, false);
  }

  private MalformedAnswerException(String message, boolean foreign) {
    super(message);
    this.foreign = foreign;
  }

  static MalformedAnswerException foreign(String message) {
    return new MalformedAnswerException(message, true);
  }

  /** Whether it is another kind of document altogether, and not a damaged one. */
  public boolean isForeign() {
    return foreign;
  }
}
