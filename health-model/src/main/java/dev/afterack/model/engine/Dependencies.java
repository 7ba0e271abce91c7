package dev.afterack.model.engine;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.analysis.GrpcCache;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a resource's live contents refer to, and which of that it cannot do without. */
final class Dependencies {
  private final Scene scene;
  private final Graph graph;
  private final boolean asBefore;

  /** {@code last} is the graph that the earlier statuses came from. */
  Dependencies(Scene scene, @Nullable Graph last) {
    this.scene = scene;
    this.graph = scene.graph();
    this.asBefore = last != null && graph.sharesLinksWith(last) && !scene.isGrpc();
  }

  List<ResourceKey> references(
      ResourceKey key, @Nullable Content live, @Nullable ResourceStatus before) {
    if (live == null) {
      return List.of();
    }
    return asBefore && before != null ? before.references() : graph.targets(key, live);
  }

  List<ResourceKey> needs(
      ResourceKey key, @Nullable Content live, @Nullable ResourceStatus before) {
    if (live == null) {
      return List.of();
    }
    if (asBefore && before != null) {
      return before.needs();
    }
    List<Edge> edges = graph.edges(key, live);
    return edges.stream().allMatch(this::isNeeded)
        ? graph.targets(key, live)
        : edges.stream().filter(this::isNeeded).map(Edge::to).distinct().toList();
  }

  /** Loggers, mirrors and sources of config are off the path of a request. */
  private boolean isNeeded(Edge edge) {
    Reference reference = edge.reference();
    boolean aside =
        switch (reference.use()) {
          case MIRROR, SOURCE, MEMBER -> true;
          case SERVICE ->
              reference.place().isUnder("access_log") || reference.place().isUnder("tracing");
          case PART, TRAFFIC -> false;
        };
    return !aside
        && graph.isNeeded(edge)
        && (!scene.isGrpc() || GrpcCache.of(scene).asksFor(edge.to()));
  }
}
