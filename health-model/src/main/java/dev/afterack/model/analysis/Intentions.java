package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Comparison;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Likeness;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the control plane intends, by type, and how the live contents compare with it. */
public final class Intentions {
  private static final Function<Scene, Intentions> ANALYSIS = Intentions::new;
  private static final Function<Value, Boolean> HAS_LEDS =
      tree ->
          tree.get("endpoints").items().stream()
              .anyMatch(group -> group.has("leds_cluster_locality_config"));

  private final Scene scene;
  private final Graph graph;
  private final Map<ResourceType, Map<ResourceKey, Intended>> byType =
      new EnumMap<>(ResourceType.class);
  private final Set<ResourceType> withStatus = EnumSet.noneOf(ResourceType.class);

  public static Intentions of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private Intentions(Scene scene) {
    this.scene = scene;
    this.graph = scene.graph();
    Intent intent = scene.intent();
    if (intent != null) {
      intent.resources().forEach(this::add);
    }
  }

  private void add(ResourceKey key, Intended intended) {
    byType.computeIfAbsent(key.type(), type -> new HashMap<>()).put(key, intended);
    if (intended.delivery() != Delivery.UNKNOWN) {
      withStatus.add(key.type());
    }
  }

  /** In no particular order. */
  public Map<ResourceKey, Intended> ofType(ResourceType type) {
    return byType.getOrDefault(type, Map.of());
  }

  /** Whether CSDS gives each resource's status, so that its word replaces the counters'. */
  public boolean reportsOn(ResourceType type) {
    return withStatus.contains(type);
  }

  /** Whether CSDS names resources of this type, and this is not among those that it has. */
  public boolean excludes(ResourceKey key) {
    Intended intended = scene.intended(key);
    return intended == null ? reportsOn(key.type()) : intended.delivery() == Delivery.ABSENT;
  }

  /** What Envoy accepted last. A warming secret is only a placeholder. */
  public @Nullable Dumped live(ResourceKey key) {
    Node node = graph.node(key);
    return node == null ? null : key.type() == ResourceType.SECRET ? node.active() : node.newest();
  }

  /** Whether the proxy has what is intended under this name, which may be nothing. */
  public boolean isMet(ResourceKey key) {
    if (excludes(key)) {
      return graph.knows(key.type()) && live(key) == null;
    }
    Intended intended = scene.intended(key);
    return intended != null && compare(key, intended).likeness() == Likeness.SAME;
  }

  public Comparison compare(ResourceKey key, Intended intended) {
    Dumped live = live(key);
    if (live == null) {
      return new Comparison(
          graph.knows(key.type()) ? Likeness.DIFFERENT : Likeness.INCOMPARABLE, "");
    }
    Content wanted = intended.content();
    Comparison comparison = Comparison.of(key.type(), wanted, live.content());
    if (key.type() != ResourceType.ENDPOINTS
        || wanted == null
        || comparison.likeness() != Likeness.DIFFERENT) {
      return comparison;
    }
    if (wanted.derived(HAS_LEDS)) {
      return new Comparison(Likeness.INCOMPARABLE, "");
    }
    int surplus = Endpoint.surplus(wanted, live.content());
    return surplus > 0 && retains(key, intended, surplus)
        ? new Comparison(Likeness.SAME, "")
        : comparison;
  }

  /** Envoy keeps a removed host, and dumps it, for as long as it passes active health checks. */
  private boolean retains(ResourceKey endpoints, Intended intended, int surplus) {
    Map<String, List<Host>> hosts = scene.admin().hosts();
    boolean hostsAreCurrent = scene.admin().readAt().equals(scene.admin().hostsReadAt());
    for (Edge edge : graph.edgesTo(endpoints)) {
      Content cluster = graph.content(edge.from());
      if (cluster == null
          || !cluster.tree().has("health_checks")
          || cluster.tree().get("ignore_health_on_host_removal").isTrue()) {
        continue;
      }
      List<Host> own =
          hosts == null ? List.of() : hosts.getOrDefault(edge.from().name(), List.of());
      long leaving =
          own.stream().filter(host -> host.flags().contains("pending_dynamic_removal")).count();
      if (leaving >= surplus || (!hostsAreCurrent && intended.delivery() == Delivery.ACKED)) {
        return true;
      }
    }
    return false;
  }
}
