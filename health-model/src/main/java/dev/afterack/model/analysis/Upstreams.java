package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Upstream;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Endpoint;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Reference;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether each active cluster has a healthy host, from {@code /clusters}. */
public final class Upstreams {
  private static final Function<Scene, Map<String, Upstream>> ANALYSIS = Upstreams::judge;

  private static final Set<String> UNHEALTHY_STATUSES = Set.of("UNHEALTHY", "DRAINING", "TIMEOUT");
  private static final Set<String> UNHEALTHY_FLAGS =
      Set.of("failed_active_health_check", "failed_outlier_check");

  private Upstreams() {}

  /** By cluster name. */
  public static Map<String, Upstream> of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  /** A host that fails its checks keeps {@code eds_health_status: HEALTHY}, so both count. */
  public static boolean isHealthy(Host host) {
    return !UNHEALTHY_STATUSES.contains(host.edsHealth())
        && Collections.disjoint(host.flags(), UNHEALTHY_FLAGS);
  }

  private static Map<String, Upstream> judge(Scene scene) {
    Map<String, Upstream> upstreams = new HashMap<>();
    for (Node node : scene.graph().nodes(ResourceType.CLUSTER)) {
      Set<ResourceKey> members =
          scene
              .graph()
              .reachableFrom(
                  List.of(node.key()), edge -> edge.reference().use() == Reference.Use.MEMBER);
      List<Upstream> each =
          members.stream()
              .filter(key -> members.size() == 1 || !key.equals(node.key()))
              .map(key -> ownHosts(scene, key))
              .toList();
      upstreams.put(
          node.key().name(),
          Stream.of(Upstream.HEALTHY, Upstream.ON_DEMAND, Upstream.UNKNOWN, Upstream.UNHEALTHY)
              .filter(each::contains)
              .findFirst()
              .orElse(Upstream.BLACK_HOLE));
    }
    return Collections.unmodifiableMap(upstreams);
  }

  private static Upstream ownHosts(Scene scene, ResourceKey cluster) {
    Content content = scene.graph().content(cluster);
    if (content == null) {
      return Upstream.UNHEALTHY;
    }
    Value tree = content.tree();
    String custom =
        tree.at("cluster_type", "name").text()
            + " "
            + tree.at("cluster_type", "typed_config").typeName();
    String discovery = tree.get("type").textOr(tree.has("cluster_type") ? "" : "STATIC");
    if (discovery.equals("ORIGINAL_DST")
        || custom.contains("dynamic_forward_proxy")
        || custom.contains("original_dst")) {
      return Upstream.ON_DEMAND;
    }
    if (discovery.equals("STATIC")
        && Endpoint.in(tree.get("load_assignment")).isEmpty()
        && !tree.has("hosts")) {
      return Upstream.BLACK_HOLE;
    }
    Map<String, List<Host>> all = scene.admin().hosts();
    List<Host> hosts = all == null ? null : all.get(cluster.name());
    if (hosts == null) {
      return Upstream.UNKNOWN;
    }
    return hosts.stream().anyMatch(Upstreams::isHealthy) ? Upstream.HEALTHY : Upstream.UNHEALTHY;
  }
}
