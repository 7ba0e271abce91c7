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

  /** Another system's words, made fit to stand inside a sentence. */
  static String quote(String text) {
    String printable = CharMatcher.inRange(' ', '~').negate().trimAndCollapseFrom(text, ' ');
    return CharMatcher.is('.')
        .trimTrailingFrom(printable.substring(0, Math.min(printable.length(), MAX_QUOTED)));
  }
}
