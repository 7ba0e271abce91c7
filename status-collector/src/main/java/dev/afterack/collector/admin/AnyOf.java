package dev.afterack.collector.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Some names, as one RE2 pattern. Envoy limits the size of a pattern, and a mesh's names differ in
 * little, so what they all begin and end with is spelled once.
 */
record AnyOf(String prefix, List<String> middles, String suffix) {
  private static final String SPECIAL = "\\.+*?()|[]{}^$";

  static AnyOf names(Collection<String> names) {
    String prefix = names.stream().reduce(Strings::commonPrefix).orElse("");
    List<String> rests =
        names.stream().map(name -> name.substring(prefix.length())).sorted().toList();
    String suffix = rests.stream().reduce(Strings::commonSuffix).orElse("");
    return new AnyOf(
        prefix,
        rests.stream().map(rest -> rest.substring(0, rest.length() - suffix.length())).toList(),
        suffix);
  }

  /** It can stand between other parts of a pattern. */
  String pattern() {
    return quote(prefix)
        + (middles.size() == 1
            ? ""
            : middles.stream().map(AnyOf::quote).collect(Collectors.joining("|", "(?:", ")")))
        + quote(suffix);
  }

  /** About how many instructions RE2 makes of it. */
  int instructions() {
    return (prefix + String.join("|", middles) + suffix).getBytes(UTF_8).length + 1;
  }

  /** An RE2 pattern for exactly this text. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (SPECIAL.indexOf(c) >= 0) {
        quoted.append('\\');
      }
      quoted.append(c);
    }
    return quoted.toString();
  }
}
