package dev.afterack.model;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 15s}, {@code 1h30m}, {@code 7d}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("(\\d{1,7}(?:\\.\\d{1,9})?)(ms|s|m|h|d)");
  private static final int MAX_LENGTH = 40;
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private Durations() {}

  /**
   * Reads a duration. Only zero may go without a unit.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static Duration parse(String text) {
    String spelled = text.strip().toLowerCase(Locale.ROOT);
    if (spelled.equals("0")) {
      return Duration.ZERO;
    }
    Matcher part = PART.matcher(spelled);
    double millis = 0;
    int end = 0;
    while (end < MAX_LENGTH && part.region(end, spelled.length()).lookingAt()) {
      millis +=
          Double.parseDouble(part.group(1)) * Objects.requireNonNull(MILLIS.get(part.group(2)));
      end = part.end();
    }
    if (end == 0 || end < spelled.length()) {
      throw new IllegalArgumentException(text + " (expected: a duration such as 500ms, 15s or 2m)");
    }
    return Duration.ofMillis(Math.round(millis));
  }

  /** The two largest units, such as {@code 2m5s}; what is smaller is dropped. */
  public static String format(Duration duration) {
    long left = duration.abs().toMillis();
    StringBuilder text = new StringBuilder();
    int unitsShown = 0;
    for (String unit : List.of("d", "h", "m", "s", "ms")) {
      long size = Objects.requireNonNull(MILLIS.get(unit));
      if (left >= size) {
        text.append(left / size).append(unit);
        left %= size;
      }
      if (!text.isEmpty() && ++unitsShown == 2) {
        break;
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }
}
