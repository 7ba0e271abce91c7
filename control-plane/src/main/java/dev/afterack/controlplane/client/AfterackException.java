package dev.afterack.controlplane.client;

/** Afterack refused a request, or could not be reached or understood. It never holds the token. */
public final class AfterackException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int httpStatus;

  AfterackException(int httpStatus, String message) {
    super(message);
    this.httpStatus = httpStatus;
  }

  /** The status of the answer; 0 if there was none or it broke off; 401 for an unusable token. */
  public int httpStatus() {
    return httpStatus;
  }

  /** Whether the same request may succeed later, as after a restart. */
  boolean isTemporary() {
    return httpStatus == 0 || httpStatus == 408 || httpStatus == 429 || httpStatus >= 500;
  }
}
