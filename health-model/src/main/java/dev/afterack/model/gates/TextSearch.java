package dev.afterack.model.gates;

import dev.afterack.model.content.Value;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How {@code contains} and {@code absent} read contents. The client library cannot depend on the
 * model, so it has its own copy of this, and a test holds the two together.
 */
public final class TextSearch {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\btnfr])");

  private TextSearch() {}

  /** A difference in spelling must not make text look absent: JSON's spacing, or its escapes. */
  public static boolean holds(String json, String text) {
    String compact = text.replaceAll("\"\\s*:\\s+", "\":");
    return Stream.of(text, compact, respelled(compact), escaped(text)).anyMatch(json::contains);
  }

  /** The API writes a line break in JSON's short form, and contents have it as a number. */
  private static String respelled(String json) {
    return ESCAPE
        .matcher(json)
        .replaceAll(escape -> Matcher.quoteReplacement(escaped(escape.group().translateEscapes())));
  }

  private static String escaped(String text) {
    String quoted = new Value.Text(text).toString();
    return quoted.substring(1, quoted.length() - 1);
  }
}
