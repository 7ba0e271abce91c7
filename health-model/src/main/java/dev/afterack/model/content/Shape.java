package dev.afterack.model.content;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The field names of a struct, sorted. Config repeats a few hundred sets of names, so structs share
 * them, and each set is sorted once.
 */
final class Shape {
  private static final int MAX_SHARED_FIELDS = 32;
  private static final int MAX_SHARED_CHARS = 1024;

  /** A cache that threads may race on, since a shape's fields are final and a miss is harmless. */
  private static final @Nullable Shape[] RECENT = new Shape[4096];

  final String[] names;
  final List<String> list;
  private final int[] hashes;

  /** A bit for each name's hash, since most fields that rules ask for are not there. */
  private final long sieve;

  private final String[] asGiven;
  private final int[] places;

  private Shape(String[] given) {
    asGiven = given;
    String[] sorted = given.clone();
    Arrays.sort(sorted);
    int distinct = 0;
    for (String name : sorted) {
      if (distinct == 0 || !name.equals(sorted[distinct - 1])) {
        sorted[distinct++] = name;
      }
    }
    list = List.of(Arrays.copyOf(sorted, distinct));
    names = list.toArray(new String[0]);
    hashes = new int[distinct];
    long bits = 0;
    for (int i = 0; i < distinct; i++) {
      hashes[i] = names[i].hashCode();
      bits |= 1L << hashes[i];
    }
    sieve = bits;
    places = new int[given.length];
    for (int i = 0; i < given.length; i++) {
      places[i] = indexOf(given[i]);
    }
  }

  /** The shape of a range of names, which may come in any order, and more than once. */
  static Shape of(String[] given, int from, int to) {
    int hash = 0;
    int chars = 0;
    for (int i = from; i < to; i++) {
      hash = 31 * hash + given[i].hashCode();
      chars += given[i].length();
    }
    int slot = (hash ^ (hash >>> 16)) & (RECENT.length - 2);
    Shape first = RECENT[slot];
    if (first != null && first.wasGiven(given, from, to)) {
      return first;
    }
    Shape second = RECENT[slot + 1];
    if (second != null && second.wasGiven(given, from, to)) {
      return second;
    }
    Shape shape = new Shape(Arrays.copyOfRange(given, from, to));
    if (to - from <= MAX_SHARED_FIELDS && chars <= MAX_SHARED_CHARS) {
      RECENT[slot + 1] = first;
      RECENT[slot] = shape;
    }
    return shape;
  }

  private boolean wasGiven(String[] given, int from, int to) {
    boolean same = asGiven.length == to - from;
    for (int i = 0; same && i < asGiven.length; i++) {
      same = asGiven[i].equals(given[from + i]);
    }
    return same;
  }

  /** Where the n-th of the given names is among the sorted ones. */
  int placeOf(int given) {
    return places[given];
  }

  /** Negative if there is no such field. */
  int indexOf(String name) {
    return (sieve & (1L << name.hashCode())) == 0 ? -1 : search(name);
  }

  private int search(String name) {
    if (hashes.length > MAX_SHARED_FIELDS) {
      return Arrays.binarySearch(names, name);
    }
    int hash = name.hashCode();
    for (int i = 0; i < hashes.length; i++) {
      if (hashes[i] == hash && names[i].equals(name)) {
        return i;
      }
    }
    return -1;
  }
}
