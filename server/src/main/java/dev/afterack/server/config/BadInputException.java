package dev.afterack.server.config;

/** Something that the user can put right. The message has the place, value and expectation. */
public final class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }
}
