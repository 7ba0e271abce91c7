package dev.afterack.model.content;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Evaluates Envoy's {@code StringMatcher} message. */
@FunctionalInterface
public interface StringMatcher {

  /** Empty where it cannot be told: a custom matcher, or a regex that we cannot run. */
  Optional<Boolean> test(String text);

  static StringMatcher of(Value matcher) {
    if (matcher.has("safe_regex") || matcher.has("regex")) {
      return BoundedRegex.compile(
          matcher.at("safe_regex", "regex").textOr(matcher.get("regex").text()));
    }
    UnaryOperator<String> fold =
        matcher.get("ignore_case").isTrue() ? s -> s.toLowerCase(Locale.ROOT) : s -> s;
    Map<String, BiFunction<String, String, Boolean>> kinds =
        Map.of(
            "exact", String::equals,
            "prefix", String::startsWith,
            "suffix", String::endsWith,
            "contains", String::contains);
    for (String field : matcher.fields()) {
      BiFunction<String, String, Boolean> kind = kinds.get(field);
      if (kind != null && matcher.get(field) instanceof Value.Text wanted) {
        String operand = fold.apply(wanted.text());
        return text -> Optional.of(kind.apply(fold.apply(text), operand));
      }
    }
    return text -> Optional.empty();
  }
}
