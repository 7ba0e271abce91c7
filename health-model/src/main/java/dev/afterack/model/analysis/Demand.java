package dev.afterack.model.analysis;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Report;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import dev.afterack.model.graph.Reference.Need;
import dev.afterack.model.graph.Reference.Use;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What sends traffic to a cluster, and whether Envoy is seen to find no host for it. */
public final class Demand {
  public static final String NO_HOST = "upstream_cx_none_healthy";
  public static final List<String> STATS = List.of("\\." + NO_HOST + "$");

  private static final Function<Scene, Set<ResourceKey>> INBOUND = Demand::behindInboundListeners;

  private Demand() {}

  /** The references from what serves that send traffic, or copies of it, to a cluster. */
  public static List<Edge> senders(Graph graph, ResourceKey cluster) {
    return graph.edgesTo(cluster).stream()
        .filter(
            edge -> edge.reference().use() == Use.TRAFFIC || edge.reference().use() == Use.MIRROR)
        .filter(edge -> edge.reference().need() != Need.IDLE && graph.isRouted(edge.from()))
        .toList();
  }

  /** False where only a runtime value or another filter can tell whether traffic goes that way. */
  public static boolean isCertain(Edge edge) {
    Place place = edge.reference().place();
    return edge.reference().need() == Need.REQUIRED
        && !isZeroShare(place.value().get("runtime_fraction"))
        && place
            .nearest(route -> isZeroShare(route.value().at("match", "runtime_fraction")))
            .isEmpty();
  }

  private static boolean isZeroShare(Value fraction) {
    return fraction.isPresent() && fraction.at("default_value", "numerator").numberOr(0) == 0;
  }

  /** Whether only filters, loggers and config sources use it, whose own findings tell of it. */
  public static boolean isOnlyCalled(Graph graph, ResourceKey cluster) {
    Set<ResourceKey> withAggregates =
        Graph.closure(
            List.of(cluster),
            key ->
                graph.edgesTo(key).stream()
                    .filter(edge -> edge.reference().use() == Use.MEMBER)
                    .map(Edge::from));
    return withAggregates.stream().allMatch(key -> senders(graph, key).isEmpty())
        && withAggregates.stream()
            .flatMap(key -> graph.edgesTo(key).stream())
            .map(edge -> edge.reference().use())
            .anyMatch(use -> use == Use.SERVICE || use == Use.SOURCE);
  }

  /** A sidecar has outbound routes to every service of its mesh, most of which it never calls. */
  public static boolean isMeshOutbound(Scene scene, ResourceKey cluster) {
    return Sidecars.isSidecar(scene) && !scene.shared(INBOUND).contains(cluster);
  }

  private static Set<ResourceKey> behindInboundListeners(Scene scene) {
    Graph graph = scene.graph();
    List<ResourceKey> inbound =
        graph.nodes(ResourceType.LISTENER).stream()
            .map(Node::key)
            .filter(
                key -> {
                  Content content = graph.content(key);
                  return content != null
                      && content.tree().get("traffic_direction").text().equals("INBOUND");
                })
            .toList();
    return graph.reachableFrom(inbound, edge -> true);
  }

  /** The name of one of an active cluster's stats. */
  public static String stat(Scene scene, ResourceKey cluster, String leaf) {
    Content content = scene.graph().content(cluster);
    return (content == null
            ? "cluster." + Stats.sanitize(cluster.name()) + "."
            : Counters.prefixOf(content))
        + leaf;
  }

  /**
   * Whether requests find no host. Ask at every assessment, for as long as it matters.
   *
   * @param asker tells one rule's latch from another's
   * @param newSuccesses requests that did find one of the hosts in question
   */
  public static boolean isTurnedAway(
      Scene scene, FindingCode asker, ResourceKey cluster, long newSuccesses) {
    long refused = scene.counters().rise(stat(scene, cluster, NO_HOST));
    return Trouble.lasts(scene, asker.word() + "/" + cluster.name(), refused, newSuccesses);
  }

  /** Says what to turn on, if {@link #isTurnedAway} cannot tell. */
  public static void reportIfHidden(Scene scene, Report report, ResourceKey cluster) {
    if (!scene.counters().shows(stat(scene, cluster, NO_HOST))) {
      report.cannotSee(
          new BlindSpot(
              NO_HOST,
              "Whether traffic fails on an empty cluster or subset cannot be told.",
              "Admit the suffix \"" + NO_HOST + "\" in stats_matcher, and allow /stats."));
    }
  }

  /** Such as {@code requests get 503}, for traffic that finds no host. */
  public static String consequence(List<Edge> senders) {
    if (isMirrorOnly(senders)) {
      return "no request is mirrored";
    }
    boolean allTcp =
        !senders.isEmpty()
            && senders.stream()
                .allMatch(edge -> edge.reference().place().extensionType().endsWith("Proxy"));
    return allTcp ? "connections are closed" : "requests get 503";
  }

  public static boolean isMirrorOnly(List<Edge> senders) {
    return !senders.isEmpty()
        && senders.stream().allMatch(edge -> edge.reference().use() == Use.MIRROR);
  }
}
