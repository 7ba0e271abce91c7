package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the culprit in the text of a NACK. */
final class NackTexts {
  private static final int SHORTEST_QUOTE = 3;

  private NackTexts() {}

  /** Whether the text names the resource the way Envoy names a culprit, not just as a word. */
  static boolean names(String text, ResourceKey key) {
    String name = key.name();
    return text.contains(name)
        && (Stream.of(
                    "(s) " + name + ": ",
                    ", " + name + ": ",
                    "\n" + name + ": ",
                    "name: \"" + name + "\"",
                    "name: \\\"" + name + "\\\"",
                    "'" + name + "'")
                .anyMatch(text::contains)
            || (text.replace('\n', ' ') + " ").contains("in route " + name + " "));
  }

  /** Whether the text ends in a value from these contents, such as a bad regex or address. */
  static boolean quotes(String text, @Nullable Content content) {
    int colon = text.lastIndexOf(": ");
    String quote = colon < 0 ? "" : text.substring(colon + 2).strip();
    return content != null && quote.length() >= SHORTEST_QUOTE && holds(content.tree(), quote);
  }

  private static boolean holds(Value value, String quote) {
    return value.text().contains(quote)
        || value.items().stream().anyMatch(item -> holds(item, quote))
        || value.fields().stream().anyMatch(field -> holds(value.get(field), quote));
  }
}
