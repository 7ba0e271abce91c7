package dev.afterack.collector.wire;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads the times in Envoy's answers, of which a dump has one for each entry. */
public final class Times {
  /** As proto JSON writes them, with up to nine digits after the point. */
  private static final String USUAL = "0000-00-00T00:00:00.000000000";

  private static final int POINT = USUAL.indexOf('.');

  private Times() {}

  /** Null unless it is a time of RFC 3339. */
  public static @Nullable Instant parse(String time) {
    try {
      Instant usual = inUsualForm(time);
      // Java also reads signed years of up to ten digits, which overflow when counted in
      // milliseconds.
      boolean signed = time.startsWith("+") || time.startsWith("-");
      return (usual != null || signed) ? usual : Instant.parse(inRfc3339(time));
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Many times faster than {@link Instant#parse}. */
  private static @Nullable Instant inUsualForm(String time) {
    int end = time.length() - 1;
    if (end < POINT || end > USUAL.length() || time.charAt(end) != 'Z') {
      return null;
    }
    for (int i = 0; i < end; i++) {
      char c = time.charAt(i);
      if (USUAL.charAt(i) == '0' ? c < '0' || c > '9' : c != USUAL.charAt(i)) {
        return null;
      }
    }
    int nanos = 0;
    for (int i = POINT + 1; i < USUAL.length(); i++) {
      nanos = 10 * nanos + (i < end ? time.charAt(i) - '0' : 0);
    }
    int hour = pair(time, 11);
    int second = pair(time, 17);
    if (hour == 24 || second == 60) {
      return null;
    }
    return LocalDateTime.of(
            100 * pair(time, 0) + pair(time, 2),
            pair(time, 5),
            pair(time, 8),
            hour,
            pair(time, 14),
            second,
            nanos)
        .toInstant(ZoneOffset.UTC);
  }

  private static int pair(String digits, int at) {
    return 10 * (digits.charAt(at) - '0') + digits.charAt(at + 1) - '0';
  }

  /** YAML tools write a time again with a space for the T, and some without the offset's colon. */
  private static String inRfc3339(String time) {
    String joined = time.replace(' ', 'T');
    return joined.endsWith("Z") ? joined : joined.replaceFirst("([-+]\\d\\d)(\\d\\d)$", "$1:$2");
  }
}
