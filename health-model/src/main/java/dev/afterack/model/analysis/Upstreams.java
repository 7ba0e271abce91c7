package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Upstream;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.graph.ByName;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.KeyedMap;
import dev.afterack.model.graph.Reference.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether each active cluster has a healthy host, from {@code /clusters} or else the dumps. */
public final class Upstreams {
  public static final String FAILS_CHECKS = "failed_active_health_check";
  public static final String EJECTED = "failed_outlier_check";

  private static final Function<Scene, Map<ResourceKey, Upstream>> ANALYSIS = Upstreams::judge;
  private static final Function<Graph, Map<ResourceKey, Kind>> KINDS =
      graph -> KeyedMap.of(graph.keys(ResourceType.CLUSTER), cluster -> kindOf(graph, cluster));
  private static final Function<Value, Boolean> PANICS = Upstreams::allowsPanic;
  private static final Set<String> UNHEALTHY_STATUSES = Set.of("UNHEALTHY", "DRAINING", "TIMEOUT");
  private static final Pattern MAKES_HOSTS =
      Pattern.compile("dynamic_forward_proxy|original_dst|reverse_connection");
  private static final Pattern LISTS_HOSTS = Pattern.compile("dns|redis|static|eds");

  private static final Function<Value, Kind> KIND = Upstreams::kindOf;

  private enum Kind {
    ABSENT,
    AGGREGATE,
    MAKES_HOSTS,
    BLACK_HOLE,
    LISTS_HOSTS,
    OTHER
  }

  private Upstreams() {}

  /** By cluster name. */
  public static Map<String, Upstream> of(Scene scene) {
    return new ByName<>(ResourceType.CLUSTER, scene.shared(ANALYSIS));
  }

  public static Upstream of(Scene scene, ResourceKey cluster) {
    return scene.shared(ANALYSIS).getOrDefault(cluster, Upstream.UNKNOWN);
  }

  /** In order. */
  public static List<ResourceKey> notHealthy(Scene scene) {
    List<ResourceKey> found = new ArrayList<>();
    scene
        .shared(ANALYSIS)
        .forEach(
            (cluster, upstream) -> {
              if (upstream != Upstream.HEALTHY) {
                found.add(cluster);
              }
            });
    return found;
  }

  /** A host that fails its checks keeps {@code eds_health_status: HEALTHY}, so both count. */
  public static boolean isHealthy(Host host) {
    return !UNHEALTHY_STATUSES.contains(host.edsHealth())
        && !host.flags().contains(FAILS_CHECKS)
        && !host.flags().contains(EJECTED);
  }

  /** The clusters whose hosts serve this one: itself, or an aggregate's members. */
  public static List<ResourceKey> members(Graph graph, ResourceKey cluster) {
    if (!isAggregate(graph, cluster)) {
      return List.of(cluster);
    }
    return graph.reachableFrom(List.of(cluster), Upstreams::isMember).stream()
        .filter(key -> !isAggregate(graph, key))
        .toList();
  }

  /** A cluster's own hosts; empty if it has none or they were not read. */
  public static List<Host> hosts(@Nullable AdminEvidence admin, ResourceKey cluster) {
    Map<String, List<Host>> all = admin == null ? null : admin.hosts();
    return all == null ? List.of() : all.getOrDefault(cluster.name(), List.of());
  }

  /** The endpoint set of an EDS cluster. */
  public static Optional<ResourceKey> endpointSet(Graph graph, ResourceKey cluster) {
    return graph.edgesFrom(cluster).stream()
        .map(Edge::to)
        .filter(key -> key.type() == ResourceType.ENDPOINTS)
        .findFirst();
  }

  /** Whether Envoy sends traffic to unhealthy hosts when this cluster has no others. */
  public static boolean panics(Scene scene, ResourceKey cluster) {
    Content content = scene.graph().content(cluster);
    return content != null && content.derived(PANICS);
  }

  private static boolean allowsPanic(Value cluster) {
    Value threshold = cluster.at("common_lb_config", "healthy_panic_threshold");
    // A threshold of zero is dumped as an empty message.
    boolean off = threshold.isPresent() && threshold.get("value").textOr("0").equals("0");
    return !off
        && Place.find(cluster, place -> place.value().get("fail_traffic_on_panic").isTrue())
            .isEmpty();
  }

  private static boolean isMember(Edge edge) {
    return edge.reference().use() == Use.MEMBER;
  }

  private static boolean isAggregate(Graph graph, ResourceKey cluster) {
    return graph.edgesFrom(cluster).stream().anyMatch(Upstreams::isMember);
  }

  private static Map<ResourceKey, Upstream> judge(Scene scene) {
    Map<ResourceKey, Kind> kinds = scene.graph().derived(KINDS);
    return KeyedMap.of(
        scene.graph().keys(ResourceType.CLUSTER), cluster -> judge(scene, cluster, kinds));
  }

  private static Upstream judge(Scene scene, ResourceKey cluster, Map<ResourceKey, Kind> kinds) {
    return switch (kinds.getOrDefault(cluster, Kind.ABSENT)) {
      case ABSENT -> Upstream.UNHEALTHY;
      case AGGREGATE ->
          bestOf(
              members(scene.graph(), cluster).stream()
                  .map(member -> judge(scene, member, kinds))
                  .toList());
      case MAKES_HOSTS -> Upstream.ON_DEMAND;
      case BLACK_HOLE -> Upstream.BLACK_HOLE;
      case LISTS_HOSTS -> byHosts(scene, cluster, Upstream.UNHEALTHY);
      case OTHER -> byHosts(scene, cluster, Upstream.UNKNOWN);
    };
  }

  private static Upstream bestOf(List<Upstream> members) {
    return Stream.of(Upstream.HEALTHY, Upstream.ON_DEMAND, Upstream.UNKNOWN, Upstream.UNHEALTHY)
        .filter(members::contains)
        .findFirst()
        .orElse(Upstream.BLACK_HOLE);
  }

  private static Kind kindOf(Graph graph, ResourceKey cluster) {
    Content content = graph.content(cluster);
    return content == null
        ? Kind.ABSENT
        : isAggregate(graph, cluster) ? Kind.AGGREGATE : content.derived(KIND);
  }

  private static Kind kindOf(Value cluster) {
    Value custom = cluster.get("cluster_type");
    String type =
        custom.isPresent()
            ? custom.get("name").text() + " " + custom.get("typed_config").typeName()
            : cluster.get("type").textOr("STATIC").toLowerCase(Locale.ROOT);
    if (MAKES_HOSTS.matcher(type).find()) {
      return Kind.MAKES_HOSTS;
    }
    if (type.equals("static")
        && Endpoint.in(cluster.get("load_assignment")).isEmpty()
        && !cluster.has("hosts")) {
      return Kind.BLACK_HOLE;
    }
    return LISTS_HOSTS.matcher(type).find() ? Kind.LISTS_HOSTS : Kind.OTHER;
  }

  private static Upstream byHosts(Scene scene, ResourceKey cluster, Upstream ifNone) {
    Map<String, List<Host>> all = scene.admin().hosts();
    List<Host> hosts = all == null ? null : all.get(cluster.name());
    if (hosts == null) {
      // The dump is rebuilt from live hosts, but their health is not kept.
      Content assigned =
          endpointSet(scene.graph(), cluster).map(scene.graph()::content).orElse(null);
      return assigned != null && assigned.tree().get("endpoints").items().isEmpty()
          ? Upstream.UNHEALTHY
          : Upstream.UNKNOWN;
    }
    for (Host host : hosts) {
      if (isHealthy(host)) {
        return Upstream.HEALTHY;
      }
    }
    return hosts.isEmpty() ? ifNone : Upstream.UNHEALTHY;
  }
}
