package dev.afterack.model.check;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rules' latches for one Envoy process. A rule reads what was noted at the poll before and
 * keeps what should last; the rest is forgotten. Every change of a kept note is a database write,
 * so a note must hold nothing that moves with traffic. What does belongs in a passing note. Their
 * texts are interned, since most proxies have the same.
 */
public final class Notes {
  private final Map<String, String> before;
  private final Map<String, String> kept = new HashMap<>();
  private final Map<String, String> passing = new HashMap<>();

  public Notes(Map<String, String> before) {
    this.before = before;
  }

  public @Nullable String get(String key) {
    return before.get(key);
  }

  public boolean has(String key) {
    return before.containsKey(key);
  }

  /** The notes whose keys begin with a prefix, by the rest of the key. */
  public SortedMap<String, String> under(String prefix) {
    SortedMap<String, String> found = new TreeMap<>();
    before.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()).intern(), value);
          }
        });
    return found;
  }

  /** Hands a note to the next poll, and to the next run of Afterack. */
  public void keep(String key, String value) {
    kept.put(key.intern(), value.intern());
  }

  /** Hands a note to the next poll only. */
  public void pass(String key, String value) {
    passing.put(key, value);
  }

  public Map<String, String> kept() {
    return Map.copyOf(kept);
  }

  /** The very map that it began with, if nothing differs. */
  public Map<String, String> all() {
    Map<String, String> all = new HashMap<>(passing);
    all.putAll(kept);
    return all.equals(before)
        ? before
        : all.entrySet().stream()
            .collect(
                Collectors.toUnmodifiableMap(
                    note -> note.getKey().intern(), note -> note.getValue().intern()));
  }
}
