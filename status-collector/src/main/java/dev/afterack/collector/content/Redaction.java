package dev.afterack.collector.content;

import dev.afterack.model.content.Value;

/** Removes secrets from what proxies and control planes send, before anything keeps it. */
public final class Redaction {
  /** The most characters that {@link #ofText} returns. */
  public static final int MAX_TEXT_LENGTH = 8192;

  private static final int MAX_SCANNED_LENGTH = 256 * 1024;
  private static final String CUT = "...(truncated)";

  private Redaction() {}

  /**
   * Replaces each secret scalar with a {@link Value.Redacted}, and lists inline certificates under
   * {@link Value#CERTIFICATES}. Structure and types stay, and a second pass changes nothing.
   */
  public static Value ofResource(Value tree) {
    return TreeRedaction.of(tree);
  }

  /** Scrubs an error text that may quote resources, whole or in part, and bounds its length. */
  public static String ofText(String text) {
    String scrubbed = TextRedaction.of(head(text, MAX_SCANNED_LENGTH));
    if (text.length() > MAX_SCANNED_LENGTH) {
      return head(scrubbed, MAX_TEXT_LENGTH - CUT.length()) + CUT;
    }
    if (scrubbed.length() <= MAX_TEXT_LENGTH) {
      return scrubbed;
    }
    // Envoy names the resource first, and gives the reason after quoting it.
    int kept = (MAX_TEXT_LENGTH - CUT.length()) / 2;
    int tail = scrubbed.length() - kept;
    return head(scrubbed, kept)
        + CUT
        + scrubbed.substring(Character.isLowSurrogate(scrubbed.charAt(tail)) ? tail + 1 : tail);
  }

  private static String head(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(
        0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
  }
}
