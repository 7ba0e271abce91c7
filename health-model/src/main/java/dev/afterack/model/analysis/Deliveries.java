package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Reference;
import dev.afterack.model.graph.References;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether what a reference names has been delivered, which a dump alone does not always show. */
public final class Deliveries {
  public static final List<String> STATS =
      List.of(
          "^listener_manager\\.total_(filter_chains|listeners)_draining$",
          "^listener_manager\\.listener_modified$",
          "\\.rds\\..*\\.(update_(attempt|failure)|config_reload)$");

  /** Envoy stamps a subscription and the resource that starts it within one turn of its loop. */
  private static final Duration SAME_UPDATE = Duration.ofMillis(500);

  private static final Function<Graph, Map<ResourceKey, List<ResourceKey>>> WARMING_USERS =
      Deliveries::indexWarmingUsers;

  private static final Function<Graph, List<ResourceKey>> UNSETTLED_BY_DUMP =
      graph ->
          graph.referenced().stream()
              .filter(
                  key ->
                      graph.active(key) == null
                          || key.type() == ResourceType.SECRET
                          || key.type() == ResourceType.ROUTE)
              .toList();

  private Deliveries() {}

  /**
   * Of what is referred to, all that can be {@linkplain #isAbsent absent}, and all route tables.
   */
  public static SortedSet<ResourceKey> inQuestion(Scene scene) {
    Graph graph = scene.graph();
    SortedSet<ResourceKey> keys = new TreeSet<>(graph.derived(UNSETTLED_BY_DUMP));
    for (Dumped set : scene.admin().dumps().getOrDefault(ResourceType.ENDPOINTS, List.of())) {
      if (Endpoint.in(set.content()).isEmpty()) {
        ResourceKey key = new ResourceKey(ResourceType.ENDPOINTS, set.name());
        if (graph.referenced().contains(key)) {
          keys.add(key);
        }
      }
    }
    return keys;
  }

  /** Whether the resource is known not to be there for what is in use. */
  public static boolean isAbsent(Scene scene, ResourceKey key) {
    Graph graph = scene.graph();
    if (!graph.knows(key.type())) {
      return false;
    }
    Dumped active = graph.active(key);
    if (active == null) {
      return true;
    }
    return switch (key.type()) {
      case ENDPOINTS -> wasNeverAssigned(scene, key, active);
      case SECRET -> hasWaitingNamesake(scene, key);
      case ROUTE -> RouteSources.shortfall(scene, key).total();
      default -> false;
    };
  }

  /** The dump is rebuilt from live hosts, so it lists an assignment that never came as empty. */
  private static boolean wasNeverAssigned(Scene scene, ResourceKey key, Dumped active) {
    if (!Endpoint.in(active.content()).isEmpty()) {
      return false;
    }
    Intended intended = scene.intended(key);
    return Subscriptions.isKnownZero(scene, key, "update_success")
        || (intended != null && intended.delivery() == Intended.Delivery.ABSENT);
  }

  /** An edited config source subscribes anew, while the old subscription keeps the name active. */
  private static boolean hasWaitingNamesake(Scene scene, ResourceKey key) {
    Dumped waiting = scene.graph().warming(key);
    if (waiting == null || !warmingUsers(scene.graph(), key).isEmpty()) {
      return false;
    }
    List<Edge> uses = scene.graph().edgesTo(key);
    List<Value> sources =
        uses.stream()
            .map(edge -> edge.reference().place().value().get("sds_config"))
            .distinct()
            .toList();
    Instant subscribedAt = waiting.updatedAt();
    String note = "secret/waiting/" + key.name();
    String token = Content.digestOf(subscribedAt + " " + sources);
    // A draining chain may be the one that waits, unless an active user started the wait.
    boolean waits =
        !mayBeDraining(scene)
            || token.equals(scene.notes().get(note))
            || (subscribedAt != null
                && uses.stream()
                    .flatMap(edge -> Stream.ofNullable(scene.graph().active(edge.from())))
                    .flatMap(user -> Stream.ofNullable(user.updatedAt()))
                    .anyMatch(
                        at ->
                            Duration.between(at, subscribedAt).abs().compareTo(SAME_UPDATE) <= 0));
    if (waits) {
      scene.notes().keep(note, token);
    }
    return waits;
  }

  /** The warming listeners and clusters that refer to a resource. */
  public static List<ResourceKey> warmingUsers(Graph graph, ResourceKey key) {
    return graph.derived(WARMING_USERS).getOrDefault(key, List.of());
  }

  private static Map<ResourceKey, List<ResourceKey>> indexWarmingUsers(Graph graph) {
    Map<ResourceKey, List<ResourceKey>> users = new HashMap<>();
    for (ResourceType type : List.of(ResourceType.LISTENER, ResourceType.CLUSTER)) {
      for (Node node : graph.nodes(type)) {
        Stream.ofNullable(node.warming())
            .flatMap(warming -> References.in(warming.content()).stream())
            .map(Reference::target)
            .distinct()
            .forEach(key -> users.computeIfAbsent(key, any -> new ArrayList<>()).add(node.key()));
      }
    }
    return users;
  }

  /** Envoy's default, where the proxy does not tell. */
  public static Duration drainTime(Scene scene) {
    return Objects.requireNonNullElse(scene.admin().process().drainTime(), Duration.ofMinutes(10));
  }

  /** False only if nothing is known to drain. */
  public static boolean mayBeDraining(Scene scene) {
    return !scene.counters().isKnownZero("listener_manager.total_filter_chains_draining")
        || scene.graph().nodes(ResourceType.LISTENER).stream()
            .anyMatch(node -> node.inPhase(Dumped.Phase.DRAINING) != null);
  }
}
