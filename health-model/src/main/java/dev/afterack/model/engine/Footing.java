package dev.afterack.model.engine;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.analysis.Subscriptions;
import dev.afterack.model.check.Scene;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.graph.Graph;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an assessment's statuses rested on. Clusters and endpoint sets are nearly all of a large
 * proxy's resources, and the next assessment keeps the status of each whose footing has not moved.
 * Whatever their statuses come to read must therefore be compared here.
 */
public final class Footing {
  public static final Footing NONE =
      new Footing(new Graph(Map.of(), null), null, Stats.EMPTY, Map.of(), Set.of());

  private static final List<ResourceType> FOLLOWED =
      List.of(ResourceType.CLUSTER, ResourceType.ENDPOINTS);

  /** Beyond this many, remembering them costs more than one more look at all. */
  private static final int MOST_CHANGED = 200;

  /** What the statuses of those types have in common. */
  private record Premises(
      boolean starting, boolean hasAdmin, List<Boolean> known, Versions.Premises versions) {}

  private final Graph graph;

  /** Null if no status can be kept. */
  private final @Nullable Premises premises;

  private final Stats stats;
  private final Map<ResourceKey, Intended> intended;

  /** Those that something singled out, or that changed and so may change again from that alone. */
  private final Set<ResourceKey> restless;

  private Footing(
      Graph graph,
      @Nullable Premises premises,
      Stats stats,
      Map<ResourceKey, Intended> intended,
      Set<ResourceKey> restless) {
    this.graph = graph;
    this.premises = premises;
    this.stats = stats;
    this.intended = intended;
    this.restless = restless;
  }

  static Footing of(Scene scene, Versions.Premises versions, Set<ResourceKey> singledOut) {
    Graph graph = scene.graph();
    Intent intent = scene.intent();
    List<Boolean> known =
        List.of(
            graph.knows(ResourceType.LISTENER),
            graph.knows(ResourceType.CLUSTER),
            graph.knows(ResourceType.ENDPOINTS));
    return new Footing(
        graph,
        scene.isGrpc() ? null : new Premises(scene.isStarting(), scene.hasAdmin(), known, versions),
        Objects.requireNonNullElse(scene.admin().stats(), Stats.EMPTY),
        intent == null ? Map.of() : intent.resources(),
        singledOut);
  }

  static boolean follows(ResourceKey key) {
    return key.type() == ResourceType.CLUSTER || key.type() == ResourceType.ENDPOINTS;
  }

  public Graph graph() {
    return graph;
  }

  /** What to hand on, once the statuses are worked out. */
  Footing after(List<ResourceKey> changed) {
    if (changed.size() > MOST_CHANGED) {
      return new Footing(graph, null, Stats.EMPTY, Map.of(), Set.of());
    }
    Set<ResourceKey> all = new HashSet<>(restless);
    all.addAll(changed);
    all.removeIf(key -> !follows(key));
    return new Footing(graph, premises, stats, intended, Set.copyOf(all));
  }

  /** Tells the keys whose status would come out as it did on that footing. */
  Predicate<ResourceKey> standsAsOn(Footing last) {
    if (premises == null || !premises.equals(last.premises)) {
      return key -> false;
    }
    Set<ResourceKey> moved = new HashSet<>(restless);
    moved.addAll(last.restless);
    FOLLOWED.forEach(type -> graph.forEachDifference(type, last.graph, moved::add));
    forEachDifference(intended, last.intended, moved::add);
    forEachDifference(Ties.in(graph), Ties.in(last.graph), moved::add);
    Consumer<String> statMoved =
        name ->
            PrefixIndex.of(graph)
                .forEachUnder(name.substring(0, name.lastIndexOf('.') + 1), moved::add);
    forEachDifference(stats.texts(), last.stats.texts(), statMoved);
    if (premises.versions().goesByTimes()) {
      stats.forEachDifference(
          last.stats,
          name -> {
            if (name.endsWith(Subscriptions.UPDATE_TIME)) {
              statMoved.accept(name);
            }
          });
    }
    return key -> follows(key) && !moved.contains(key);
  }

  @SuppressWarnings("ReferenceEquality") // What has not changed is mostly the same object.
  private static <K, V> void forEachDifference(Map<K, V> one, Map<K, V> other, Consumer<K> action) {
    if (one == other) {
      return;
    }
    one.forEach(
        (key, value) -> {
          V theirs = other.get(key);
          if (value != theirs && !value.equals(theirs)) {
            action.accept(key);
          }
        });
    if (!one.keySet().equals(other.keySet())) {
      other.keySet().stream().filter(key -> !one.containsKey(key)).forEach(action);
    }
  }
}
