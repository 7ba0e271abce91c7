package dev.afterack.model.evidence;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The counters, gauges and text readouts that were read, by Envoy's dotted name. An absent one was
 * never used, or is hidden by the stats matcher.
 */
public final class Stats {
  public static final Stats EMPTY = of(Map.of(), Map.of());

  private final StatNames names;
  private final PackedLongs values;
  private final Map<String, String> texts;
  private final boolean excerpt;

  private Stats(StatNames names, PackedLongs values, Map<String, String> texts, boolean excerpt) {
    this.excerpt = excerpt;
    this.names = names;
    this.values = values;
    this.texts = texts;
  }

  /** Intern the names first: proxies mostly have the same ones. Texts come without quotes. */
  public static Stats of(Map<String, Long> numbers, Map<String, String> texts) {
    return of(numbers, Map.copyOf(texts), UnaryOperator.identity());
  }

  /**
   * {@code shared} gives the names that are already in use, if equal ones are. The texts are kept
   * as they are, and must never change.
   */
  public static Stats of(
      Map<String, Long> numbers, Map<String, String> texts, UnaryOperator<StatNames> shared) {
    StatNames names = shared.apply(new StatNames(numbers.keySet()));
    long[] values = new long[names.size()];
    Arrays.setAll(values, position -> Objects.requireNonNull(numbers.get(names.get(position))));
    return of(names, values, texts);
  }

  /** The values are in the order of the names. The texts must never change. */
  public static Stats of(StatNames names, long[] values, Map<String, String> texts) {
    return new Stats(names, new PackedLongs(values), texts, false);
  }

  /** The same numbers with other texts, which must never change. */
  public Stats withTexts(Map<String, String> others) {
    return others.equals(texts) ? this : new Stats(names, values, others, excerpt);
  }

  public StatNames names() {
    return names;
  }

  /** Tells, in order, each name that has another value in other stats, or that only one has. */
  public void forEachDifference(Stats other, Consumer<String> action) {
    if (names.equals(other.names)) {
      values.forEachDifference(other.values, position -> action.accept(names.get(position)));
      return;
    }
    int own = 0;
    int theirs = 0;
    while (own < names.size() || theirs < other.names.size()) {
      int order = compare(own, other, theirs);
      if (order != 0 || values.get(own) != other.values.get(theirs)) {
        action.accept(order <= 0 ? names.get(own) : other.names.get(theirs));
      }
      own += order <= 0 ? 1 : 0;
      theirs += order >= 0 ? 1 : 0;
    }
  }

  /** Past the end comes last. */
  @SuppressWarnings("ReferenceEquality") // Equal names are mostly one object.
  private int compare(int own, Stats other, int theirs) {
    if (own == names.size() || theirs == other.names.size()) {
      return own == names.size() ? 1 : -1;
    }
    String name = names.get(own);
    return name == other.names.get(theirs) ? 0 : name.compareTo(other.names.get(theirs));
  }

  /** Whether any stat whose name ends so is above zero. The suffix is a constant. */
  public boolean countsAny(String suffix) {
    for (int position : names.endingWith(suffix)) {
      if (values.get(position) != 0) {
        return true;
      }
    }
    return false;
  }

  /** The same stats, as a selection in which an absent one says nothing. */
  public Stats asExcerpt() {
    return new Stats(names, values, texts, true);
  }

  public boolean isExcerpt() {
    return excerpt;
  }

  /** A name as Envoy spells it inside a stat's name. */
  public static String sanitize(String name) {
    int start = name.startsWith(".") ? 1 : 0;
    int end = Math.max(start, name.endsWith(".") ? name.length() - 1 : name.length());
    String trimmed = name.substring(start, end);
    return trimmed.indexOf(':') < 0 && trimmed.indexOf('\0') < 0
        ? trimmed
        : trimmed.replace("://", "_").replace(":/", "_").replace(':', '_').replace('\0', '_');
  }

  public boolean has(String name) {
    return names.positionOf(name) >= 0;
  }

  /** Zero if absent. */
  public long value(String name) {
    int index = names.positionOf(name);
    return index < 0 ? 0 : values.get(index);
  }

  /** Empty if absent. */
  public String text(String name) {
    return texts.getOrDefault(name, "");
  }

  public Map<String, String> texts() {
    return texts;
  }

  /** The names of the counters and gauges that begin with a prefix, sorted. */
  public List<String> names(String prefix) {
    return names.startingWith(prefix);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Stats that
        && excerpt == that.excerpt
        && values.equals(that.values)
        && names.equals(that.names)
        && texts.equals(that.texts);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }
}
