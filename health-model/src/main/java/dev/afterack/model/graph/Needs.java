package dev.afterack.model.graph;

import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.TypedConfig;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Reference.Need;
import dev.afterack.model.graph.Reference.Use;

/** How much a reference is needed, as far as the referrer's own contents tell. */
final class Needs {
  private Needs() {}

  static Need of(ResourceType type, Use use, Place place) {
    Value message = place.value();
    if (place.nearest(Needs::mayNotRun).isPresent() || (use == Use.TRAFFIC && hasNoShare(place))) {
      return Need.IDLE;
    }
    if (type == ResourceType.EXTENSION
        && message.at("config_discovery", "default_config").isPresent()) {
      return Need.DEFAULTED;
    }
    boolean lazy =
        switch (type) {
          case ROUTE -> message.get("on_demand").isTrue();
          case SECRET -> message.has("prefetch_secret_names");
          default -> use == Use.TRAFFIC && isPickedLater(place);
        };
    return lazy ? Need.ON_DEMAND : Need.REQUIRED;
  }

  /** A default, a per-route config that is switched off, or what Envoy may skip as unknown. */
  private static boolean mayNotRun(Place place) {
    Value message = place.value();
    if (message.get("is_optional").isTrue()) {
      Value config =
          message.has("typed_config") ? message.get("typed_config") : message.get("config");
      String type = TypedConfig.of(config).type();
      if (!type.isEmpty() && !type.startsWith("envoy.")) {
        return true;
      }
    }
    return place.field().equals("default_config")
        || (message.get("disabled").isTrue() && message.typeName().endsWith(".FilterConfig"));
  }

  private static boolean hasNoShare(Place place) {
    long unstated = place.isUnder("weighted_clusters") ? 0 : 1;
    return place.field().equals("clusters") && place.value().get("weight").numberOr(unstated) == 0;
  }

  /**
   * A TCP proxy that fetches its cluster on demand, or whose cluster an earlier filter replaces.
   */
  private static boolean isPickedLater(Place place) {
    if (!place.extensionType().endsWith(".TcpProxy")) {
      return false;
    }
    return place.nearest(around -> around.value().has("on_demand")).isPresent()
        || place.nearest(around -> around.value().has("filters")).stream()
            .flatMap(chain -> chain.value().get("filters").items().stream())
            .anyMatch(Needs::picksCluster);
  }

  private static boolean picksCluster(Value filter) {
    TypedConfig config = TypedConfig.of(filter.get("typed_config"));
    return config.type().endsWith(".SniCluster")
        || filter.get("name").text().endsWith(".sni_cluster")
        || config.fields().get("on_new_connection").items().stream()
            .anyMatch(state -> state.get("object_key").text().equals("envoy.tcp_proxy.cluster"));
  }
}
