package dev.afterack.controlplane;

import static dev.afterack.controlplane.PrivateKeys.REDACTED;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Scrubs a NACK's text. Envoy quotes a resource that fails validation whole, in protobuf's text
 * format or as JSON, and may cut the quote short anywhere.
 */
final class NackText {
  static final int MAX_LENGTH = 16 * 1024;

  /** The fields that Envoy's API marks sensitive, and those that hold raw data anywhere. */
  private static final List<String> FIELDS =
      List.of(
          "auth_password",
          "auth_username",
          "backend_token",
          "context_extensions",
          "credentials",
          "credentials_data_source",
          "downstream_auth_password",
          "downstream_auth_passwords",
          "downstream_auth_username",
          "inline_bytes",
          "inline_string",
          "keys",
          "password",
          "pkcs12",
          "private_key",
          "private_key_provider",
          "secret",
          "secret_access_key",
          "secret_data",
          "secrets",
          "session_token",
          "users",
          "web_identity_token_data_source");

  private static final String NAME =
      FIELDS.stream().map(field -> field.replace("_", "_?")).collect(joining("|", "(?:", ")"));

  private static final Pattern BEFORE_VALUE =
      Pattern.compile(
          "(?:"
              // A field, in text format or JSON.
              + ("(?<![\\w./-])" + NAME + "(?:\"?\\s*+:\\s*+|\\s*+(?=\\{))")
              // An entry of a Struct, in text format.
              + ("|\\bkey: \"" + NAME + "\"\\s*+value\\s*+")
              // The bytes of an Any that was not expanded.
              + "|\\btype_url: \"[^\"]*+\"\\s*+value: "
              + ")(?=[\"{\\[])",
          Pattern.CASE_INSENSITIVE);

  private NackText() {}

  static String scrub(String original) {
    boolean tooLong = original.length() > MAX_LENGTH;
    String text = tooLong ? original.substring(0, MAX_LENGTH) : original;
    StringBuilder scrubbed = new StringBuilder();
    Matcher field = BEFORE_VALUE.matcher(text);
    int from = 0;
    while (field.find(from)) {
      scrubbed.append(text, from, field.end()).append(REDACTED);
      from = endOfValue(text, field.end());
    }
    scrubbed.append(text, from, text.length());
    return PrivateKeys.remove(scrubbed.toString()) + (tooLong ? "...(truncated)" : "");
  }

  /** The end of the string, block or list that opens at {@code start}, or else of the text. */
  private static int endOfValue(String text, int start) {
    int depth = 0;
    boolean quoted = false;
    boolean escaped = false;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (escaped) {
        escaped = false;
      } else if (c == '"') {
        quoted = !quoted;
      } else if (quoted) {
        escaped = c == '\\';
      } else if (c == '{' || c == '[') {
        depth++;
      } else if (c == '}' || c == ']') {
        depth--;
      }
      if (depth == 0 && !quoted) {
        return i + 1;
      }
    }
    return text.length();
  }
}
