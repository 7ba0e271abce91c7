package dev.afterack.collector.wire;

import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Envoy dumps the hosts of every active cluster as an endpoint set. Only some came through EDS. */
public final class EdsClusters {
  private EdsClusters() {}

  /** The name of the endpoint set that a cluster subscribes to; empty if it uses no EDS. */
  public static String serviceName(Dumped cluster) {
    Value tree = cluster.content().tree();
    boolean eds =
        tree.get("type").text().equals("EDS")
            || tree.at("cluster_type", "name").text().equals("envoy.cluster.eds");
    return eds ? tree.at("eds_cluster_config", "service_name").textOr(cluster.name()) : "";
  }

  /** Keeps the sets of the serving EDS clusters, once for each name. */
  public static List<Dumped> endpointSets(List<Dumped> dumped, List<Dumped> clusters) {
    Set<String> services = new HashSet<>();
    for (Dumped cluster : clusters) {
      if (cluster.phase().serves()) {
        services.add(serviceName(cluster));
      }
    }
    services.remove("");
    return endpointSets(dumped.stream().sorted(ConfigDump.ORDER).toList(), services);
  }

  /** Keeps the first set of each of these names, from sets in {@link ConfigDump#ORDER}. */
  public static List<Dumped> endpointSets(List<Dumped> sorted, Set<String> services) {
    List<Dumped> kept = new ArrayList<>(sorted.size());
    String last = "";
    for (Dumped set : sorted) {
      if (services.contains(set.name()) && !set.name().equals(last)) {
        kept.add(set);
        last = set.name();
      }
    }
    return List.copyOf(kept);
  }
}
