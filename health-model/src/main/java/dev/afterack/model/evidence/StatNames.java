package dev.afterack.model.evidence;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The sorted names of some stats. Polls, and proxies, that have the same ones share them. */
public final class StatNames {
  private final String[] names;

  /** Open addressing by {@link String#hashCode}: a position plus one, or zero. */
  private final int[] slots;

  private final int hash;
  private final Map<String, int[]> bySuffix = new ConcurrentHashMap<>();
  private final Map<Function<StatNames, ?>, Object> derived = new ConcurrentHashMap<>();

  StatNames(Collection<String> unsorted) {
    names = unsorted.toArray(new String[0]);
    Arrays.sort(names);
    slots = new int[Integer.highestOneBit(Math.max(1, names.length)) * 4];
    for (int position = 0; position < names.length; position++) {
      int slot = firstSlot(names[position].hashCode());
      while (slots[slot] != 0) {
        slot = nextSlot(slot);
      }
      slots[slot] = position + 1;
    }
    hash = Arrays.hashCode(names);
  }

  private int firstSlot(int nameHash) {
    return ((nameHash * 0x9E3779B9) >>> 7) & (slots.length - 1);
  }

  private int nextSlot(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  public int size() {
    return names.length;
  }

  public String get(int position) {
    return names[position];
  }

  /** Negative if absent. */
  public int positionOf(String name) {
    for (int slot = firstSlot(name.hashCode()); slots[slot] != 0; slot = nextSlot(slot)) {
      String candidate = names[slots[slot] - 1];
      if (candidate.hashCode() == name.hashCode() && candidate.equals(name)) {
        return slots[slot] - 1;
      }
    }
    return -1;
  }

  /** The same for a name that is still in a buffer. One that is not ASCII is never found. */
  public int positionOf(byte[] bytes, int start, int end) {
    int nameHash = 0;
    for (int at = start; at < end; at++) {
      nameHash = 31 * nameHash + bytes[at];
    }
    for (int slot = firstSlot(nameHash); slots[slot] != 0; slot = nextSlot(slot)) {
      String candidate = names[slots[slot] - 1];
      if (candidate.hashCode() == nameHash && spells(bytes, start, end, candidate)) {
        return slots[slot] - 1;
      }
    }
    return -1;
  }

  private static boolean spells(byte[] bytes, int start, int end, String name) {
    if (name.length() != end - start) {
      return false;
    }
    for (int i = 0; i < name.length(); i++) {
      if (name.charAt(i) != bytes[start + i]) {
        return false;
      }
    }
    return true;
  }

  /** Their positions, worked out once. */
  int[] endingWith(String suffix) {
    return bySuffix.computeIfAbsent(
        suffix,
        unused ->
            IntStream.range(0, names.length)
                .filter(position -> names[position].endsWith(suffix))
                .toArray());
  }

  /** Memoises a pure function of the names. The function is the key, so keep it in a constant. */
  @SuppressWarnings("unchecked") // Each function's result is stored under that function.
  public <T> T derived(Function<StatNames, T> derivation) {
    return (T) derived.computeIfAbsent(derivation, unused -> derivation.apply(this));
  }

  public List<String> startingWith(String prefix) {
    int start = positionFrom(prefix);
    int end = positionFrom(prefix + Character.MAX_VALUE);
    return Collections.unmodifiableList(Arrays.asList(names).subList(start, end));
  }

  private int positionFrom(String text) {
    int found = Arrays.binarySearch(names, text);
    return found < 0 ? -found - 1 : found;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof StatNames that
            && hash == that.hash
            && Arrays.equals(names, that.names));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
