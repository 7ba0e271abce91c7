package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is in use, and the references to and from it. They outlast most polls, and proxies with the
 * same contents share them.
 */
final class Links {
  private static final Map<String, WeakReference<Links>> BY_FINGERPRINT = new WeakHashMap<>();

  /** Keeps its entry in that map alive. */
  private final String fingerprint;

  private final KeyIndex inUse;
  private final KeyedMap<List<Edge>> outgoing;

  /** The edges of all that is in use, by their targets' positions. */
  private final List<Edge> incoming;

  private final int[] starts;
  private final Map<Object, Object> derived = new ConcurrentHashMap<>();

  Links(
      String fingerprint,
      Collection<ResourceKey> roots,
      Function<ResourceKey, List<Edge>> edgesFrom) {
    this.fingerprint = fingerprint;
    Map<ResourceKey, List<Edge>> reached = new LinkedHashMap<>();
    Deque<ResourceKey> queue = new ArrayDeque<>(roots);
    while (!queue.isEmpty()) {
      ResourceKey key = queue.remove();
      if (!reached.containsKey(key)) {
        List<Edge> edges = edgesFrom.apply(key);
        reached.put(key, edges);
        edges.forEach(edge -> queue.add(edge.to()));
      }
    }
    inUse = KeyIndex.of(reached.keySet());
    outgoing = KeyedMap.of(inUse, key -> reached.getOrDefault(key, List.of()));

    List<Edge> all = outgoing.values().stream().flatMap(List::stream).toList();
    starts = new int[inUse.size() + 1];
    all.forEach(edge -> starts[inUse.positionOf(edge.to()) + 1]++);
    for (int position = 1; position < starts.length; position++) {
      starts[position] += starts[position - 1];
    }
    int[] next = starts.clone();
    Edge[] byTarget = new Edge[all.size()];
    all.forEach(edge -> byTarget[next[inUse.positionOf(edge.to())]++] = edge);
    incoming = List.of(byTarget);
  }

  /** Those in use under this fingerprint, or else new ones. */
  static synchronized Links shared(String fingerprint, Supplier<Links> maker) {
    WeakReference<Links> known = BY_FINGERPRINT.get(fingerprint);
    Links links = known == null ? null : known.get();
    if (links == null) {
      links = maker.get();
      // A put alone would leave the entry under the key of the links that are gone.
      BY_FINGERPRINT.remove(fingerprint);
      BY_FINGERPRINT.put(links.fingerprint, new WeakReference<>(links));
    }
    return links;
  }

  KeyIndex inUse() {
    return inUse;
  }

  /** Null unless it is in use. */
  @Nullable List<Edge> edgesFrom(ResourceKey key) {
    return outgoing.get(key);
  }

  List<Edge> edgesTo(ResourceKey key) {
    int position = inUse.positionOf(key);
    return position < 0 ? List.of() : incoming.subList(starts[position], starts[position + 1]);
  }

  Map<Object, Object> derived() {
    return derived;
  }
}
