package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the culprit and the reason in the text of a NACK. */
public final class NackTexts {
  private static final int SHORTEST_QUOTE = 3;
  private static final Pattern INNERMOST_CAUSE =
      Pattern.compile(
          "\\b(\\w{1,80})ValidationError(\\.[^|\\n]{1,400}?)\\)(?::|$)", Pattern.MULTILINE);
  private static final Pattern PRINTED_NAME = Pattern.compile("name: \\\\?\"([^\"\\\\]*)");
  private static final Pattern BAD_DURATION =
      Pattern.compile("^Invalid duration: .{0,100}?seconds: (-?\\d+)", Pattern.DOTALL);

  private NackTexts() {}

  /** The line that says what is wrong. For a constraint, that follows a print of the message. */
  public static String gist(String text) {
    int constraint = text.indexOf("Proto constraint validation failed");
    Matcher cause = INNERMOST_CAUSE.matcher(text.substring(Math.max(0, constraint)));
    if (constraint >= 0 && cause.find()) {
      return cause.group(1) + cause.group(2);
    }
    return text.substring(Math.max(0, constraint))
        .strip()
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst("^Error adding/updating [\\w ]+\\(s\\):? ", "")
        .replaceFirst(":?(?<! ) *+goo\\.gle/debug\\w* *", "");
  }

  /** Whether the text names the resource the way Envoy names a culprit, not just as a word. */
  static boolean names(String text, ResourceKey key) {
    String name = key.name();
    if (!text.contains(name)) {
      return false;
    }
    // A printed resource begins with its own name; later ones are those of what it refers to.
    Matcher printed = PRINTED_NAME.matcher(text);
    return (printed.find() && printed.group(1).equals(name))
        || Stream.of("(s) " + name + ": ", ", " + name + ": ", "\n" + name + ": ", "'" + name + "'")
            .anyMatch(text::contains)
        || (text.replace('\n', ' ') + " ").contains("in route " + name + " ");
  }

  /** Whether the text ends in a value from these contents, such as a bad regex or address. */
  static boolean quotes(String text, @Nullable Content content) {
    Matcher duration = BAD_DURATION.matcher(text);
    int colon = text.lastIndexOf(": ");
    String quote =
        duration.find()
            ? duration.group(1) + "s"
            : colon < 0 ? "" : text.substring(colon + 2).strip();
    return content != null && quote.length() >= SHORTEST_QUOTE && holds(content.tree(), quote);
  }

  private static boolean holds(Value value, String quote) {
    return value.text().contains(quote)
        || value.items().stream().anyMatch(item -> holds(item, quote))
        || value.fields().stream().anyMatch(field -> holds(value.get(field), quote));
  }
}
