package dev.afterack.server.http;

import dev.afterack.model.content.Certificate;
import dev.afterack.model.content.PrintedHex;
import java.math.BigInteger;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * Finds a certificate by a name that it covers, or by a serial or fingerprint as tools print it.
 */
final class CertificateSearch implements Predicate<Certificate> {

  /** Fewer digits are found in too many serials by chance. */
  private static final int SHORTEST_PART = 6;

  private final String text;
  private final String digits;
  private final String serial;
  private final String decimalSerial;

  CertificateSearch(String typed) {
    text = typed.strip().toLowerCase(Locale.ROOT);
    digits = PrintedHex.digits(text);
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
