package dev.afterack.server.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code ${NAME}} references of one file. They are masked before YAML is parsed and filled in
 * afterwards, so that they can stand unquoted inside braces, a comment needs no variable, and no
 * variable's value is ever read as YAML.
 */
final class Placeholders {
  private static final Pattern REFERENCE =
      Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)(?::-([^}\\r\\n]*))?}");

  // Characters for private use, which YAML allows in any scalar.
  private static final String OPEN = Character.toString(0xF8F0);
  private static final String CLOSE = Character.toString(0xF8F1);
  private static final Pattern MASK = Pattern.compile(OPEN + "(\\d{1,7})" + CLOSE);

  private final Map<String, String> environment;
  private final List<String> references = new ArrayList<>();

  Placeholders(Map<String, String> environment) {
    this.environment = environment;
  }

  String mask(String text) {
    return REFERENCE
        .matcher(text.replace(OPEN, ""))
        .replaceAll(
            found -> {
              references.add(found.group());
              return OPEN + (references.size() - 1) + CLOSE;
            });
  }

  String asWritten(String masked) {
    return replace(masked, reference -> reference);
  }

  /**
   * The text with the environment's values.
   *
   * @throws IllegalArgumentException if a variable without a default is not set
   */
  String filledIn(String masked) {
    return replace(masked, this::valueOf);
  }

  private String replace(String masked, UnaryOperator<String> replacement) {
    return MASK.matcher(masked)
        .replaceAll(
            found -> {
              int index = Integer.parseInt(found.group(1));
              return index < references.size()
                  ? Matcher.quoteReplacement(replacement.apply(references.get(index)))
                  : "";
            });
  }

  private String valueOf(String reference) {
    Matcher parts = REFERENCE.matcher(reference);
    if (!parts.matches() || !parts.group(1).isEmpty()) {
      return reference.substring(1);
    }
    String name = parts.group(2);
    String value = environment.get(name);
    if (parts.group(3) != null && (value == null || value.isEmpty())) {
      return parts.group(3);
    }
    if (value == null) {
      throw new IllegalArgumentException(
          "${" + name + "} is not set (expected: an environment variable " + name + ")");
    }
    return value;
  }
}
