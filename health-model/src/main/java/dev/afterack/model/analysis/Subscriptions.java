package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.StatNames;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the stats that Envoy keeps for a resource's xDS subscription. */
public final class Subscriptions {
  public static final String LDS = "listener_manager.lds.";
  public static final String CDS = "cluster_manager.cds.";
  public static final String UPDATE_TIME = "update_time";

  public static final List<String> STATS =
      List.of(
          "\\.(update_(success|rejected)|init_fetch_timeout)$",
          "_manager\\.[lc]ds\\.update_time$",
          "^extension_config_discovery\\..*\\.(config_reload|update_time)$");

  private static final List<String> EXTENSION_KINDS =
      List.of(
          "http_filter",
          "network_filter",
          "tcp_listener_filter",
          "udp_listener_filter",
          "quic_listener_filter",
          "udp_session_filter",
          "upstream_http_filter",
          "upstream_network_filter");

  private Subscriptions() {}

  /** Whether a type has one subscription for all of its resources: listeners and clusters. */
  public static boolean isWhole(ResourceType type) {
    return type == ResourceType.LISTENER || type == ResourceType.CLUSTER;
  }

  /** The prefix of the stats of a type that {@link #isWhole}. */
  public static String prefixOfWhole(ResourceType type) {
    return type == ResourceType.LISTENER ? LDS : CDS;
  }

  /**
   * The prefixes of the stats for one route table, endpoint set, secret or extension config; empty
   * for other types. A subscription that listeners share has stats under only one of its prefixes.
   */
  public static List<String> prefixes(Scene scene, ResourceKey key) {
    if (key.type() == ResourceType.ENDPOINTS) {
      return clusterPrefixes(scene.graph(), key);
    }
    String name = Stats.sanitize(key.name());
    return switch (key.type()) {
      case SECRET -> List.of("sds." + name + ".");
      case EXTENSION ->
          EXTENSION_KINDS.stream()
              .map(kind -> "extension_config_discovery." + kind + "." + name + ".")
              .toList();

      case ROUTE -> scene.counters().names().derived(ROUTE_PREFIXES).getOrDefault(name, List.of());
      default -> List.of();
    };
  }

  /** The same, also for a listener or cluster. */
  public static List<String> prefixesOfAny(Scene scene, ResourceKey key) {
    return isWhole(key.type()) ? List.of(prefixOfWhole(key.type())) : prefixes(scene, key);
  }

  /** The version that each of those subscriptions accepted last; empty where it is not known. */
  public static List<String> acceptedVersions(Scene scene, ResourceKey key) {
    List<String> versions = new ArrayList<>(1);
    for (String prefix : prefixesOfAny(scene, key)) {
      versions.add(scene.counters().text(prefix + "version_text"));
    }
    return versions;
  }

  /** Those of the clusters in use that subscribe to an endpoint set. */
  public static List<String> clusterPrefixes(Graph graph, ResourceKey endpoints) {
    List<String> prefixes = new ArrayList<>(1);
    for (Edge edge : graph.edgesTo(endpoints)) {
      Content cluster = graph.content(edge.from());
      if (cluster != null && !prefixes.contains(Counters.prefixOf(cluster))) {
        prefixes.add(Counters.prefixOf(cluster));
      }
    }
    return prefixes;
  }

  /** The sum of one stat over a resource's subscriptions. */
  public static long total(Scene scene, ResourceKey key, String stat) {
    return prefixes(scene, key).stream()
        .mapToLong(prefix -> scene.counters().value(prefix + stat))
        .sum();
  }

  /** Whether one stat is known to be zero for all of a resource's subscriptions. */
  public static boolean isKnownZero(Scene scene, ResourceKey key, String stat) {
    List<String> prefixes = prefixes(scene, key);
    return !prefixes.isEmpty()
        && prefixes.stream().allMatch(prefix -> scene.counters().isKnownZero(prefix + stat));
  }

  // Read off the stats themselves: the listener whose prefix they carry may be long gone.
  private static final Function<StatNames, Map<String, List<String>>> ROUTE_PREFIXES =
      names -> {
        Map<String, List<String>> byTable = new HashMap<>();
        for (String stat : names.startingWith("http.")) {
          int rds = stat.indexOf(".rds.", "http".length());
          int end = stat.lastIndexOf('.');
          if (rds > 0 && end > rds + ".rds.".length()) {
            List<String> prefixes =
                byTable.computeIfAbsent(
                    stat.substring(rds + ".rds.".length(), end), table -> new ArrayList<>());
            String prefix = stat.substring(0, end + 1);
            if (!prefixes.contains(prefix)) {
              prefixes.add(prefix);
            }
          }
        }
        return byTable;
      };
}
