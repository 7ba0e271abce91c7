package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A resource's key and edges, made once for all the proxies that hold these contents. The key is
 * checked, since a table without a name could be held under several.
 */
record Outgoing(ResourceKey from, List<Edge> edges, List<ResourceKey> targets) {
  private static final Function<Value, AtomicReference<@Nullable Outgoing>> KEPT =
      tree -> new AtomicReference<>();

  static List<ResourceKey> targetsOf(List<Edge> edges) {
    return edges.stream().map(Edge::to).distinct().toList();
  }

  static Outgoing of(ResourceKey from, Content content) {
    AtomicReference<@Nullable Outgoing> kept = content.derived(KEPT);
    Outgoing outgoing = kept.get();
    if (outgoing == null || !outgoing.from.equals(from)) {
      List<Edge> edges =
          References.in(content).stream().map(reference -> new Edge(from, reference)).toList();
      outgoing = new Outgoing(from, edges, targetsOf(edges));
      kept.set(outgoing);
    }
    return outgoing;
  }
}
