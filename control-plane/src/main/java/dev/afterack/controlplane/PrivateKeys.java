package dev.afterack.controlplane;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import java.util.regex.Pattern;

/** Finds PEM private keys by their markers, wherever they were pasted. */
final class PrivateKeys {
  static final String REDACTED = "[redacted]";

  private static final String LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----";
  // A key that was cut short runs to the end of the text.
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN " + LABEL + ".*?(?:-----END " + LABEL + "|\\z)", Pattern.DOTALL);

  private PrivateKeys() {}

  static String remove(String text) {
    return PEM.matcher(text).replaceAll(REDACTED);
  }

  static ByteString remove(ByteString bytes) {
    return ByteString.copyFrom(remove(bytes.toString(ISO_8859_1)), ISO_8859_1);
  }

  static boolean occurIn(ByteString bytes) {
    return PEM.matcher(bytes.toString(ISO_8859_1)).find();
  }
}
