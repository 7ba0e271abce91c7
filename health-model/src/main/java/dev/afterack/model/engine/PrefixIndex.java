package dev.afterack.model.engine;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.KeyedMap;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Finds endpoint sets by the prefix of their stats, in eight bytes for each. */
final class PrefixIndex {
  private static final Function<Graph, PrefixIndex> OF = graph -> new PrefixIndex(Ties.in(graph));

  private final List<ResourceKey> keys;

  /** Sorted: a prefix's hash in the upper half, and a key's position in the lower. */
  private final long[] entries;

  private PrefixIndex(KeyedMap<Ties> ties) {
    keys = ties.keys();
    LongStream.Builder found = LongStream.builder();
    for (int position = 0; position < keys.size(); position++) {
      for (String prefix : ties.values().get(position).statPrefixes()) {
        found.add(first(prefix) | position);
      }
    }
    entries = found.build().sorted().toArray();
  }

  static PrefixIndex of(Graph graph) {
    return graph.derived(OF);
  }

  private static long first(String prefix) {
    return (long) prefix.hashCode() << Integer.SIZE;
  }

  /** Tells all that have this prefix, and now and then another. */
  void forEachUnder(String prefix, Consumer<ResourceKey> action) {
    int found = Arrays.binarySearch(entries, first(prefix));
    for (int at = found < 0 ? -found - 1 : found;
        at < entries.length && entries[at] >> Integer.SIZE == prefix.hashCode();
        at++) {
      action.accept(keys.get((int) entries[at]));
    }
  }
}
