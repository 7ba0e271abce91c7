package dev.afterack.server.config;

import dev.afterack.model.Durations;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/**
 * Reads the values that both a flag and a config key can give. Each method throws an {@link
 * IllegalArgumentException} with the value and what was expected.
 */
public final class Values {
  private Values() {}

  public static Duration interval(String text) {
    return duration(text, Duration.ofMillis(500), Duration.ofDays(1));
  }

  public static Duration grace(String text) {
    return duration(text, Duration.ZERO, Duration.ofDays(1));
  }

  static Duration retention(String text) {
    return duration(text, Duration.ofMinutes(1), Duration.ofDays(3650));
  }

  static boolean flag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException(text + " (expected: true or false)");
    };
  }

  public static Path path(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("an empty value (expected: a path)");
    }
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException(text + " (expected: a path)", e);
    }
  }

  /** Hides what may be a password in an address that is quoted back. */
  public static String withoutCredentials(String text) {
    return text.replaceAll("[^\\s/:@'\"]+:(?!//)\\S*@", "***@").replaceAll("//[^\\s/]*@", "//***@");
  }

  static Duration duration(String text, Duration least, Duration most) {
    Duration value = Durations.parse(text);
    if (value.compareTo(least) < 0) {
      throw new IllegalArgumentException(
          text + " (expected: at least " + Durations.format(least) + ")");
    }
    if (value.compareTo(most) > 0) {
      throw new IllegalArgumentException(
          text + " (expected: at most " + Durations.format(most) + ")");
    }
    return value;
  }
}
