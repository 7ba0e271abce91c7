package dev.afterack.server.timeline;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One proxy's word over time. It is {@link #NONE} while the proxy or resource is not there. */
final class Track {
  static final String NONE = "";

  private final TreeMap<Instant, String> words = new TreeMap<>();

  Track(@Nullable String first) {
    set(Instant.MIN, first);
  }

  void set(Instant from, @Nullable String word) {
    // A word that is replaced within the same instant still counts.
    Instant free = from;
    while (words.containsKey(free)) {
      free = words.lastKey().plusNanos(1);
    }
    words.put(free, word == null ? NONE : word);
  }

  Instant lastChange() {
    return words.lastKey();
  }

  String before(Instant end) {
    return Objects.requireNonNull(words.lowerEntry(end)).getValue();
  }

  /** The first of {@code worstFirst} that it had in that time. */
  String worst(Instant start, Instant end, List<String> worstFirst) {
    Collection<String> had =
        words.subMap(Objects.requireNonNull(words.floorKey(start)), end).values();
    for (String word : worstFirst) {
      if (had.contains(word)) {
        return word;
      }
    }
    return NONE;
  }
}
