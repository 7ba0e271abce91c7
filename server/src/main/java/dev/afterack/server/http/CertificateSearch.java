package dev.afterack.server.http;

import dev.afterack.model.content.Certificate;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a certificate by a name that it covers, or by a serial or fingerprint as tools print it.
 */
final class CertificateSearch implements Predicate<Certificate> {
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?:(?:serial(?: number)?|sha-?256(?: fingerprint)?)\\s*[=:])?\\s*(?:\\d{1,20} \\(0x(\\p{XDigit}{1,20})\\)|(?:0x)?([\\p{XDigit}:\\s-]{1,200}))");

  /** Fewer digits are found in too many serials by chance. */
  private static final int SHORTEST_PART = 6;

  private final String text;
  private final String digits;
  private final String serial;
  private final String decimalSerial;

  CertificateSearch(String typed) {
    text = typed.strip().toLowerCase(Locale.ROOT);
    Matcher number = NUMBER.matcher(text.replaceAll("\\s+", " "));
    digits =
        number.matches()
            ? Objects.requireNonNullElse(number.group(1), number.group(2)).replaceAll("[:\\s-]", "")
            : "";
    serial = digits.isEmpty() ? "" : new BigInteger(digits, 16).toString(16);
    decimalSerial = text.matches("\\d{1,60}") ? new BigInteger(text).toString(16) : "";
  }

  @Override
  public boolean test(Certificate certificate) {
    return text.isEmpty()
        || certificate.serial().equals(serial)
        || certificate.serial().equals(decimalSerial)
        || (serial.length() >= SHORTEST_PART
            && (certificate.serial().contains(serial) || certificate.sha256().startsWith(digits)))
        || certificate.names().stream().anyMatch(name -> covers(name.toLowerCase(Locale.ROOT)));
  }

  private boolean covers(String name) {
    int dot = text.indexOf('.');
    return name.contains(text) || (dot > 0 && name.equals("*" + text.substring(dot)));
  }
}
