package dev.afterack.alerts.receivers;

import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fits text from proxies and users into a field. */
final class Text {
  private static final String MORE = "…";
  private static final Pattern BREAKS = Pattern.compile("[\\t\\n\\r\\p{Zl}\\p{Zp}]+");

  /** Control characters, halves of characters, and marks that turn the reading direction. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\u202a-\\u202e\\u2066-\\u2069]");

  /** A character as a reader sees it, with its accents and joined parts. */
  private static final Pattern CHARACTER = Pattern.compile("\\X");

  private Text() {}

  /**
   * One line of at most this many UTF-8 bytes, which is within the limit however a service counts.
   */
  static String line(String text, int maxBytes) {
    return line(text, maxBytes, character -> character);
  }

  /** As {@link #line(String, int)}, counting each character as escaped. No escape is split. */
  static String line(String text, int maxBytes, UnaryOperator<String> escape) {
    String plain = UNSAFE.matcher(BREAKS.matcher(text).replaceAll(" ")).replaceAll("\ufffd");
    var kept = new StringBuilder();
    int used = 0;
    int cutAt = 0;
    for (Matcher characters = CHARACTER.matcher(plain); characters.find(); ) {
      String next = escape.apply(characters.group());
      used += bytes(next);
      if (used > maxBytes) {
        return kept.substring(0, cutAt) + MORE;
      }
      kept.append(next);
      if (used + bytes(MORE) <= maxBytes) {
        cutAt = kept.length();
      }
    }
    return kept.toString();
  }

  private static int bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length;
  }
}
