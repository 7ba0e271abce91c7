package dev.afterack.collector.targets;

import java.util.regex.Pattern;

/** Repeats a user's value in an error message: short, on one line, and without credentials. */
final class Echo {
  private static final int MAX_LENGTH = 120;
  private static final Pattern USER_INFO = Pattern.compile("(?s)^(\\w+://)?.*@");
  private static final Pattern QUERY = Pattern.compile("(?s)([?#]).+");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

  private Echo() {}

  static String of(String value) {
    if (value.isBlank()) {
      return "nothing";
    }
    String safe = USER_INFO.matcher(value).replaceFirst("$1[redacted]@");
    safe = QUERY.matcher(safe).replaceFirst("$1[redacted]");
    if (safe.length() > MAX_LENGTH) {
      safe = safe.substring(0, MAX_LENGTH) + "...";
    }
    return INVISIBLE
        .matcher(safe)
        .replaceAll(found -> String.format("<U+%04X>", found.group().codePointAt(0)));
  }
}
