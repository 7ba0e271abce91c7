package dev.afterack.samples.testbed;

/** Something that the test bed needs is absent, or did not happen. */
public final class TestBedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TestBedException(String message) {
    super(message);
  }

  public TestBedException(String message, Throwable cause) {
    super(message, cause);
  }
}
