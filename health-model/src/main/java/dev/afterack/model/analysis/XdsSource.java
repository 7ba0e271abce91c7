package dev.afterack.model.analysis;

import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Graph;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * One place that a proxy subscribes to config at.
 *
 * @param clusters those that lead to it, any of which will do; empty with Google's gRPC client
 */
public record XdsSource(Kind kind, List<String> clusters) {
  private static final Set<String> ON_DEMAND = Set.of("odcds", "odcds_config", "vhds");
  private static final Function<Value, List<XdsSource>> ALL = XdsSource::find;
  private static final Function<Graph, Set<XdsSource>> IN_USE =
      graph -> {
        Set<XdsSource> sources = new LinkedHashSet<>();
        graph.forEachInUse((key, content) -> sources.addAll(content.derived(ALL)));
        return Collections.unmodifiableSet(sources);
      };

  /** How it is reached. */
  public enum Kind {
    ADS,
    GRPC,
    REST
  }

  /** The sources that the bootstrap and the resources in use keep a subscription to. */
  static Set<XdsSource> inUse(Graph graph) {
    return graph.derived(IN_USE);
  }

  static List<XdsSource> find(Value tree) {
    return Place.find(tree, XdsSource::isSource).stream().map(XdsSource::at).distinct().toList();
  }

  private static boolean isSource(Place place) {
    return (place.field().equals("ads_config") || place.field().equals("api_config_source"))
        && !place.value().get("api_type").text().startsWith("AGGREGATED")
        && place.nearest(around -> ON_DEMAND.contains(around.field())).isEmpty();
  }

  private static XdsSource at(Place place) {
    Value source = place.value();
    if (source.has("cluster_names")) {
      return new XdsSource(
          Kind.REST, source.get("cluster_names").items().stream().map(Value::text).toList());
    }
    List<String> clusters =
        source.get("grpc_services").items().stream()
            .map(service -> service.at("envoy_grpc", "cluster_name").text())
            .toList();
    return new XdsSource(
        place.field().equals("ads_config") ? Kind.ADS : Kind.GRPC,
        clusters.contains("") ? List.of() : clusters);
  }
}
