package dev.afterack.model.engine;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Deliveries;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.KeyIndex;
import dev.afterack.model.graph.KeyedMap;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Pool;
import dev.afterack.model.graph.Reference;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * All that a resource's status takes from the other resources.
 *
 * @param awaited whether something that is warming refers to it
 * @param references what its live contents refer to
 * @param needs those of them that it cannot do without
 * @param statPrefixes for an endpoint set, those of its clusters
 */
record Ties(
    boolean inUse,
    boolean awaited,
    List<ResourceKey> references,
    List<ResourceKey> needs,
    List<String> statPrefixes) {
  private static final Pool<Ties> POOL = new Pool<>();
  private static final Function<Graph, KeyedMap<Ties>> ALL =
      graph -> KeyedMap.of(dumpedOrUnread(graph), key -> POOL.shared(find(graph, key)));

  /** Of all that is dumped, and of what is referred to and of a type that was not read. */
  static KeyedMap<Ties> in(Graph graph) {
    return graph.derived(ALL);
  }

  static Ties of(Graph graph, ResourceKey key) {
    Ties known = in(graph).get(key);
    return known != null ? known : find(graph, key);
  }

  /** A gRPC application needs only what it asks for. */
  List<ResourceKey> needsIn(Scene scene) {
    return scene.isGrpc() ? needs.stream().filter(GrpcCache.of(scene)::asksFor).toList() : needs;
  }

  private static KeyIndex dumpedOrUnread(Graph graph) {
    Set<ResourceKey> keys = new LinkedHashSet<>();
    for (ResourceType type : ResourceType.values()) {
      graph.nodes(type).stream()
          .filter(node -> node.current() != null)
          .forEach(node -> keys.add(node.key()));
    }
    graph.referenced().stream().filter(key -> !graph.knows(key.type())).forEach(keys::add);
    return KeyIndex.of(keys);
  }

  private static Ties find(Graph graph, ResourceKey key) {
    Node node = graph.node(key);
    Dumped live = node == null ? null : node.current();
    return new Ties(
        graph.isInUse(key),
        !Deliveries.warmingUsers(graph, key).isEmpty(),
        live == null ? List.of() : graph.targets(key, live.content()),
        live == null ? List.of() : needs(graph, key, live.content()),
        key.type() == ResourceType.ENDPOINTS
            ? Subscriptions.clusterPrefixes(graph, key)
            : List.of());
  }

  private static List<ResourceKey> needs(Graph graph, ResourceKey key, Content live) {
    List<Edge> edges = graph.edges(key, live);
    List<Edge> needed = edges.stream().filter(edge -> isNeeded(graph, edge)).toList();
    return needed.size() == edges.size()
        ? graph.targets(key, live)
        : needed.stream().map(Edge::to).distinct().toList();
  }

  /** Loggers, mirrors and sources of config are off the path of a request. */
  private static boolean isNeeded(Graph graph, Edge edge) {
    Reference reference = edge.reference();
    boolean aside =
        switch (reference.use()) {
          case MIRROR, SOURCE, MEMBER -> true;
          case SERVICE ->
              reference.place().isUnder("access_log") || reference.place().isUnder("tracing");
          case PART, TRAFFIC -> false;
        };
    return !aside && graph.isNeeded(edge);
  }
}
