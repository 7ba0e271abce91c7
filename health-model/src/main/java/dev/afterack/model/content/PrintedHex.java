package dev.afterack.model.content;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A certificate's serial or fingerprint, as {@code openssl} or a browser prints it. */
public final class PrintedHex {
  /** What openssl prints before the digits, and around a small serial that it gives in decimal. */
  private static final Pattern PRINTED =
      Pattern.compile(
          "(?:(?:serial(?: number)?|sha-?256(?: fingerprint)?) ?[=:])? ?(?:\\d{1,20} \\(0x(\\p{XDigit}{1,20})\\)|(?:0x)?(\\p{XDigit}[\\p{XDigit}: -]{0,200}))");

  private PrintedHex() {}

  /** In lower case, with leading zeros; empty if the text is no hex number. */
  public static String digits(String text) {
    // Windows copies a serial with an invisible mark of its direction.
    String plain = text.replaceAll("\\p{Cf}", "").replaceAll("[\\s\\h]+", " ").strip();
    Matcher printed = PRINTED.matcher(plain.toLowerCase(Locale.ROOT));
    return printed.matches()
        ? Objects.requireNonNullElse(printed.group(1), printed.group(2)).replaceAll("[: -]", "")
        : "";
  }
}
