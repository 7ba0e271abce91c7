package dev.afterack.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Picks proxies by label: {@code k=v,k2!=v2}, where every term must hold. */
public final class Selector {
  public static final Selector ALL = new Selector(List.of());

  private record Term(String label, String value, boolean equal) {}

  private final List<Term> terms;

  private Selector(List<Term> terms) {
    this.terms = terms;
  }

  /**
   * Reads a selector. An empty one is refused: an unset variable must not select everything.
   *
   * @throws IllegalArgumentException with the value and what was expected
   */
  public static Selector parse(String text) {
    List<Term> terms = new ArrayList<>();
    for (String term : text.split(",", -1)) {
      int sign = term.indexOf('=');
      boolean negated = sign > 0 && term.charAt(sign - 1) == '!';
      String label = sign < 0 ? "" : term.substring(0, negated ? sign - 1 : sign).strip();
      if (label.isEmpty()) {
        throw new IllegalArgumentException(text + " (expected: LABEL=VALUE,..., such as app=shop)");
      }
      int value = term.startsWith("==", sign) ? sign + 2 : sign + 1;
      terms.add(new Term(label, term.substring(value).strip(), !negated));
    }
    return new Selector(List.copyOf(terms));
  }

  public boolean matches(Map<String, String> labels) {
    return terms.stream().allMatch(t -> t.value().equals(labels.get(t.label())) == t.equal());
  }

  /** Whether it could match, whatever one label turns out to be. */
  public boolean matchesApartFrom(String label, Map<String, String> labels) {
    return new Selector(terms.stream().filter(t -> !t.label().equals(label)).toList())
        .matches(labels);
  }

  @Override
  public String toString() {
    return terms.stream()
        .map(t -> t.label() + (t.equal() ? "=" : "!=") + t.value())
        .collect(Collectors.joining(","));
  }
}
