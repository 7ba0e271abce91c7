package dev.afterack.collector.admin;

import dev.afterack.model.HealthModel;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Stats;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the movement of stats between two reads into what has to be read again. */
final class Signals {
  private static final String ATTEMPT = "update_attempt";
  private static final String FAILURE = "update_failure";
  // Over REST an attempt is counted when it is sent, so the outcomes have to be watched too.
  private static final Set<String> UPDATES =
      Set.of(ATTEMPT, "update_success", "update_rejected", "init_fetch_timeout", "config_reload");
  private static final Set<String> ROTATIONS =
      Set.of("key_rotation_failed", "ssl_context_update_by_sds");
  private static final String MEMBERSHIP = ".membership_change";
  // The last two tell of one host failing while another recovers.
  private static final List<String> HOST_EVENTS =
      List.of(
          MEMBERSHIP,
          ".membership_healthy",
          ".upstream_cx_connect_fail",
          ".health_check.failure",
          ".outlier_detection.ejections_enforced_total");
  private static final Set<String> HOST_PROPAGATION =
      Set.of(
          "cluster_updated",
          "cluster_updated_via_merge",
          "update_merge_cancelled",
          "update_out_of_merge_window");
  private static final String CLUSTER_PREFIX = "cluster.";

  /** No signal. A cluster that lacks it has had no traffic. */
  static final String CONNECTIONS = "upstream_cx_total";

  /** No signal either: the gauge that an accepted update sets. */
  private static final String UPDATE_TIME = "update_time";

  private static final int PING_BYTES = 17;
  private static final int SMALLEST_RESPONSE_BYTES = 60;
  private static final Function<Value, String> ADS_TRAFFIC = Signals::adsTrafficIn;

  private static final String LEAVES =
      Stream.of(
              UPDATES.stream(),
              Stream.of(FAILURE, UPDATE_TIME),
              ROTATIONS.stream(),
              HOST_EVENTS.stream().map(event -> AnyOf.quote(event.substring(1))))
          .flatMap(names -> names)
          .sorted()
          .collect(Collectors.joining("|"));

  private static final String FILTER =
      "^(listener_manager|cluster_manager)\\.|^server\\.state$|\\.("
          + LEAVES
          + "|"
          + CONNECTIONS
          + ")$";

  private final Stats before;
  private final Stats after;
  private final Mirror mirror;
  private final String adsTraffic;

  private final Work work = new Work();

  private Signals(Stats before, Stats after, Mirror mirror) {
    this.before = before;
    this.after = after;
    this.mirror = mirror;
    this.adsTraffic = adsTraffic(mirror.process);
  }

  /** Matches the signals and whatever {@code others} matches. */
  static String filter(EnvoyProcess process, String others) {
    String ads = adsTraffic(process);
    return FILTER
        + Stream.concat(Stream.of(ads), HealthModel.statsOf(process).stream())
            .filter(name -> !name.isEmpty())
            .distinct()
            .map(name -> "|^" + AnyOf.quote(name) + "$")
            .collect(Collectors.joining())
        + (others.isEmpty() ? "" : "|" + others);
  }

  /** Matches the signals of these clusters, and of clusters coming and going. */
  static String filterOf(Collection<String> statNames) {
    return "^cluster_manager\\.|^cluster\\."
        + AnyOf.names(statNames).pattern()
        + "\\.("
        + LEAVES
        + ")$";
  }

  /** Whether an answer to {@link #filterOf} shows those clusters just as the stats do. */
  static boolean agree(Stats stats, Map<String, Long> answer) {
    return !answer.isEmpty()
        && answer.entrySet().stream()
            .allMatch(
                stat ->
                    HOST_PROPAGATION.contains(leafOf(stat.getKey()))
                        || (stats.has(stat.getKey())
                            && stats.value(stat.getKey()) == stat.getValue()));
  }

  private static String leafOf(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** The counter of bytes from the ADS server, which meshes keep; empty if there can be none. */
  static String adsTraffic(EnvoyProcess process) {
    Content bootstrap = process.bootstrap();
    return bootstrap == null ? "" : bootstrap.derived(ADS_TRAFFIC);
  }

  private static String adsTrafficIn(Value bootstrap) {
    List<Value> services = bootstrap.at("dynamic_resources", "ads_config", "grpc_services").items();
    String name =
        services.size() == 1 ? services.get(0).at("envoy_grpc", "cluster_name").text() : "";
    return bootstrap.at("static_resources", "clusters").items().stream()
        .filter(cluster -> !name.isEmpty() && cluster.get("name").text().equals(name))
        .map(c -> CLUSTER_PREFIX + ClusterIndex.statName(c) + ".upstream_cx_rx_bytes_total")
        .findFirst()
        .orElse("");
  }

  static Work between(@Nullable Stats before, @Nullable Stats after, Mirror mirror) {
    if (Objects.equals(before, after)) {
      return new Work();
    }
    if (before == null || after == null) {
      return new Work().add(Part.values());
    }
    return new Signals(before, after, mirror).compare();
  }

  private Work compare() {
    after.forEachDifference(
        before,
        name -> {
          if (after.has(name)) {
            moved(name);
          } else {
            vanished(name);
          }
        });
    return work;
  }

  private long rise(String name) {
    return after.value(name) - before.value(name);
  }

  private void vanished(String name) {
    // The cluster manager has told of a removed cluster already.
    if (!name.startsWith(CLUSTER_PREFIX)) {
      moved(name);
    } else if (name.endsWith(ATTEMPT)) {
      work.add(Part.VERSIONS);
    }
  }

  private void moved(String name) {

    String leaf = leafOf(name);
    String scope = name.substring(0, name.length() - leaf.length());
    if (leaf.equals(FAILURE) || (leaf.equals(ATTEMPT) && onlyFailed(scope))) {
      return;
    }
    if (name.equals(adsTraffic)) {
      adsTrafficMoved(rise(name));
    } else if (scope.equals("listener_manager.")) {
      work.add(Part.LISTENERS).add(Part.LISTENERS.dependents());
    } else if (scope.equals("cluster_manager.")) {
      clusterManagerMoved(leaf);
    } else if (UPDATES.contains(leaf)) {
      subscriptionMoved(scope);
    } else if (ROTATIONS.contains(leaf)) {
      work.add(Part.SECRETS, Part.CERTS);
    } else if (name.startsWith(CLUSTER_PREFIX)) {
      clusterMoved(name);
    }
  }

  /** While the control plane is down, each retry counts as an attempt on every subscription. */
  private boolean onlyFailed(String scope) {
    long failures = rise(scope + FAILURE);
    return failures > 0 && failures == rise(scope + ATTEMPT);
  }

  private void adsTrafficMoved(long bytes) {
    if (bytes % PING_BYTES != 0 || bytes <= 0 || bytes >= SMALLEST_RESPONSE_BYTES) {
      work.add(mirror.hidden);
    }
  }

  private void clusterManagerMoved(String leaf) {
    if (!HOST_PROPAGATION.contains(leaf)) {
      work.add(Part.CLUSTERS).add(Part.CLUSTERS.dependents());
    } else {
      work.add(Stream.of(Part.HOSTS, Part.ENDPOINT_SETS).filter(mirror.hidden::contains).toList());
    }
  }

  private void subscriptionMoved(String scope) {
    if (scope.startsWith(CLUSTER_PREFIX) && scope.length() > CLUSTER_PREFIX.length()) {
      String cluster = scope.substring(CLUSTER_PREFIX.length(), scope.length() - 1);
      // A DNS cluster counts each look-up as an update.
      if (mirror.clusters.mayUseEds(cluster)) {
        work.addCluster(Part.VERSIONS, cluster);
        work.addCluster(Part.ENDPOINT_SETS, cluster);
        work.addCluster(Part.HOSTS, cluster);
      }
      if (scope.contains(".sds.")) {
        work.add(Part.SECRETS, Part.CERTS);
      }
      return;
    }
    work.add(Part.VERSIONS);
    if (scope.startsWith("listener_manager.")) {
      work.add(Part.LISTENERS);
    } else if (scope.startsWith("cluster_manager.")) {
      work.add(Part.CLUSTERS);
    } else if (scope.startsWith("sds.")) {
      work.add(Part.SECRETS, Part.CERTS);
    } else if (scope.startsWith("extension_config_discovery.")) {
      work.add(Part.EXTENSIONS);
    } else if (scope.contains(".scoped_rds.")) {
      work.add(Part.SCOPES, Part.ROUTES);
    } else if (scope.contains("rds.") || scope.contains("vhds.")) {
      work.add(Part.ROUTES);
    } else if (!scope.startsWith("runtime.")) {
      work.add(Part.values());
    }
  }

  private void clusterMoved(String name) {
    for (String event : HOST_EVENTS) {
      int end = name.length() - event.length();
      if (name.endsWith(event) && end > CLUSTER_PREFIX.length()) {
        String cluster = name.substring(CLUSTER_PREFIX.length(), end);
        work.addCluster(Part.HOSTS, cluster);
        if (event.equals(MEMBERSHIP) && mirror.clusters.mayUseEds(cluster)) {
          work.addCluster(Part.ENDPOINT_SETS, cluster);
        }
      }
    }
  }
}
