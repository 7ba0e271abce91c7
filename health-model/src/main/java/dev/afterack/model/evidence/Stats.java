package dev.afterack.model.evidence;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The counters, gauges and text readouts that were read, by Envoy's dotted name. An absent one was
 * never used, or is hidden by the stats matcher.
 */
public final class Stats {
  public static final Stats EMPTY = of(Map.of(), Map.of());

  private final String[] names;
  private final long[] values;
  private final Map<String, String> texts;
  private final boolean excerpt;

  private Stats(String[] names, long[] values, Map<String, String> texts, boolean excerpt) {
    this.excerpt = excerpt;
    this.names = names;
    this.values = values;
    this.texts = texts;
  }

  /** Intern the names first: proxies mostly have the same ones. Texts come without quotes. */
  public static Stats of(Map<String, Long> numbers, Map<String, String> texts) {
    String[] names = numbers.keySet().toArray(new String[0]);
    Arrays.sort(names);
    long[] values = new long[names.length];
    for (int i = 0; i < names.length; i++) {
      values[i] = Objects.requireNonNull(numbers.get(names[i]));
    }
    return new Stats(names, values, Map.copyOf(texts), false);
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
    return Arrays.binarySearch(names, name) >= 0;
  }

  /** Zero if absent. */
  public long value(String name) {
    int index = Arrays.binarySearch(names, name);
    return index < 0 ? 0 : values[index];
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
    int found = Arrays.binarySearch(names, prefix);
    int start = found < 0 ? -found - 1 : found;
    int end = start;
    while (end < names.length && names[end].startsWith(prefix)) {
      end++;
    }
    return Collections.unmodifiableList(Arrays.asList(names).subList(start, end));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Stats that
        && excerpt == that.excerpt
        && Arrays.equals(values, that.values)
        && Arrays.equals(names, that.names)
        && texts.equals(that.texts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }
}
