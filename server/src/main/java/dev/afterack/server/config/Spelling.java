package dev.afterack.server.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Says which names were expected, and which of them a wrong one was probably meant to be. */
public final class Spelling {
  private static final int MAX_LENGTH = 64;

  private Spelling() {}

  /** Such as {@code (did you mean grace? expected: one of data, grace)}. */
  public static String expected(String wrong, Collection<String> names) {
    if (names.isEmpty()) {
      return "(expected: none)";
    }
    String guess = nearest(wrong, names).map(name -> "did you mean " + name + "? ").orElse("");
    return "(" + guess + "expected: one of " + String.join(", ", names) + ")";
  }

  private static Optional<String> nearest(String wrong, Collection<String> names) {
    if (wrong.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    String typed = plain(wrong);
    return names.stream()
        .filter(name -> isNear(typed, plain(name)))
        .min(Comparator.comparingInt(name -> distance(typed, plain(name))));
  }

  private static boolean isNear(String typed, String name) {
    return distance(typed, name) <= (name.length() > 4 ? 2 : name.length() / 2)
        || (name.length() > 3 && typed.contains(name));
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  private static int distance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
