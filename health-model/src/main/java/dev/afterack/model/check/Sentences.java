package dev.afterack.model.check;

import dev.afterack.model.ResourceKey;
import java.util.Collection;
import java.util.List;

/** Small helpers for messages. */
public final class Sentences {
  private static final int MAX_LISTED = 3;

  private Sentences() {}

  /** Such as {@code a, b, c and 4 more}. */
  public static String list(Collection<String> items) {
    List<String> distinct = items.stream().distinct().toList();
    if (distinct.size() <= 1) {
      return String.join("", distinct);
    }
    int shown = distinct.size() > MAX_LISTED + 1 ? MAX_LISTED : distinct.size() - 1;
    String last =
        shown == distinct.size() - 1 ? distinct.get(shown) : (distinct.size() - shown) + " more";
    return String.join(", ", distinct.subList(0, shown)) + " and " + last;
  }

  /** Such as {@code cluster "a" and cluster "b"}. */
  public static String resources(Collection<ResourceKey> keys) {
    return list(keys.stream().map(ResourceKey::described).toList());
  }

  /** Such as {@code 1 worker} or {@code 2 workers}. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  public static String capitalized(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  public static String shortened(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(
            0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length)
        + "...";
  }
}
