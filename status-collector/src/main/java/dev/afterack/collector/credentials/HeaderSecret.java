package dev.afterack.collector.credentials;

import com.google.common.base.CharMatcher;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A token or another header value, given outright or kept in a file that rotates. */
public final class HeaderSecret {
  private static final int MAX_LENGTH = 16 << 10;

  private final Object origin;
  private final Rotating<String> value;

  private HeaderSecret(Object origin, Rotating<String> value) {
    this.origin = origin;
    this.value = value;
  }

  /** Throws {@link IllegalArgumentException} if a header cannot hold the text. */
  public static HeaderSecret of(String text) {
    return new HeaderSecret(text, Rotating.of(List.of(), unused -> checked("", text)));
  }

  /** Throws {@link IllegalArgumentException} if the file has no such text now. */
  public static HeaderSecret inFile(Path file) {
    return new HeaderSecret(
        file, Rotating.of(List.of(file), texts -> checked(file + ": ", texts.get(0))));
  }

  private static String checked(String place, String text) {
    String value = text.strip();
    if (value.isEmpty()) {
      throw new IllegalArgumentException(place + "it is empty (expected: one line of ASCII)");
    }
    if (value.length() > MAX_LENGTH || !CharMatcher.inRange(' ', '~').matchesAllOf(value)) {
      throw new IllegalArgumentException(
          place + "it cannot be sent in a header (expected: one line of ASCII, up to 16 KiB)");
    }
    return value;
  }

  /** The last good value, trimmed. It never blocks. */
  public String reveal() {
    return value.get();
  }

  /** Whether its file is gone or holds no usable value. */
  public boolean isBroken() {
    return value.isBroken();
  }

  public void onChange(Runnable listener) {
    value.onChange(listener);
  }

  /** Equal if they are the same text, or follow the same file. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HeaderSecret that && origin.equals(that.origin);
  }

  @Override
  public int hashCode() {
    return origin.hashCode();
  }

  @Override
  public String toString() {
    return "[hidden]";
  }
}
