package dev.afterack.collector.kube;

import com.google.common.base.CharMatcher;
import java.time.Duration;

/** What went wrong with Kubernetes, in a sentence for users. It never holds a credential. */
public final class KubeException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 300;

  private final int status;
  private final Duration retryAfter;

  KubeException(String message) {
    this(0, message);
  }

  KubeException(int status, String message) {
    this(status, message, Duration.ZERO);
  }

  KubeException(int status, String message, Duration retryAfter) {
    super(message, null, false, false);
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** How long the API server asks to be left alone. */
  Duration retryAfter() {
    return retryAfter;
  }

  /** The API server's HTTP status; 0 if it gave none. */
  public int status() {
    return status;
  }

  /** Whether a write failed only because the pod is gone, or another has its name. */
  public boolean isOvertaken() {
    // An admission policy also denies with 422.
    return status == 404
        || status == 409
        || (status == 422 && String.valueOf(getMessage()).contains("metadata.uid"));
  }

  /** Another system's words, made fit to stand inside a sentence. Go puts the cause last. */
  static String quote(String text) {
    String printable = CharMatcher.inRange(' ', '~').negate().trimAndCollapseFrom(text, ' ');
    int length = printable.length();
    return CharMatcher.is('.')
        .trimTrailingFrom(
            length <= MAX_QUOTED
                ? printable
                : printable.substring(0, MAX_QUOTED / 2)
                    + "..."
                    + printable.substring(length - MAX_QUOTED / 2));
  }
}
