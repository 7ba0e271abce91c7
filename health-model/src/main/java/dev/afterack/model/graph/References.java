package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Reference.Need;
import dev.afterack.model.graph.Reference.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds every reference in a resource. It goes by the shapes that Envoy's API uses everywhere, not
 * by a list of extensions, so it also works inside extensions that it has never heard of.
 */
public final class References {
  private static final Function<Value, List<Reference>> EXTRACT = References::extract;

  /** Fields that name the cluster of a service, beside the plain {@code cluster}. */
  private static final Set<String> SERVICE_FIELDS =
      Set.of("collector_cluster", "tcp_cluster_name", "auth_api_cluster");

  /**
   * Fields of type {@code SdsSecretConfig}, which without {@code sds_config} name a static secret.
   */
  private static final Pattern SECRET_FIELD =
      Pattern.compile(".*sds_secret_configs?|token_secret|hmac_secret|client_secret|credential");

  /** Extensions in which a plain {@code cluster} is where the traffic itself goes. */
  private static final Pattern FORWARDER =
      Pattern.compile("(?i).*(_proxy|\\.route\\.|router\\.).*");

  private final List<Reference> found = new ArrayList<>();

  private References() {}

  public static List<Reference> in(Content content) {
    return content.derived(EXTRACT);
  }

  private static List<Reference> extract(Value resource) {
    References references = new References();
    Place.walk(resource, references::visit);
    return List.copyOf(references.found);
  }

  private void visit(Place place) {
    // A bootstrap's own listeners and clusters are dumped, and so visited, as resources.
    if (!place.isUnder("static_resources")) {
      parts(place);
      clusters(place);
      add(ResourceType.LISTENER, place.value().get("server_listener_name"), Use.TRAFFIC, place);
    }
  }

  private void parts(Place place) {
    Value message = place.value();
    if (message.has("sds_config")
        || (SECRET_FIELD.matcher(place.field()).matches() && !message.has("typed_config"))) {
      add(ResourceType.SECRET, message.get("name"), Use.PART, place);
    }
    if (message.has("config_discovery")) {
      add(ResourceType.EXTENSION, message.get("name"), Use.PART, place);
    }
    add(ResourceType.ROUTE, message.get("route_config_name"), Use.PART, place);
    add(ResourceType.ROUTE, message.get("route_configuration_name"), Use.PART, place);
    if (place.parent() == null && message.get("type").text().equals("EDS")) {
      Value service = message.at("eds_cluster_config", "service_name");
      add(
          ResourceType.ENDPOINTS,
          service.text().isEmpty() ? message.get("name") : service,
          Use.PART,
          place);
    }
  }

  private void clusters(Place place) {
    Value message = place.value();
    if (message.has("cluster")) {
      add(ResourceType.CLUSTER, message.get("cluster"), useOfCluster(place), place);
    }
    add(ResourceType.CLUSTER, message.get("default_cluster"), Use.TRAFFIC, place);
    for (String field : SERVICE_FIELDS) {
      add(ResourceType.CLUSTER, message.get(field), Use.SERVICE, place);
    }
    switch (place.field()) {
      case "envoy_grpc" ->
          add(
              ResourceType.CLUSTER,
              message.get("cluster_name"),
              isSource(place) ? Use.SOURCE : Use.SERVICE,
              place);
      case "api_config_source" ->
          message
              .get("cluster_names")
              .items()
              .forEach(name -> add(ResourceType.CLUSTER, name, Use.SOURCE, place));
      case "clusters" -> {
        if (place.isUnder("weighted_clusters") || place.isUnder("cluster_type")) {
          add(
              ResourceType.CLUSTER,
              message.get("name"),
              place.isUnder("cluster_type") ? Use.MEMBER : Use.TRAFFIC,
              place);
        }
      }
      default -> {
        if (place.isUnder("cluster_type")) {
          message
              .get("clusters")
              .items()
              .forEach(name -> add(ResourceType.CLUSTER, name, Use.MEMBER, place));
        }
      }
    }
  }

  private static Use useOfCluster(Place place) {
    if (place.value().has("uri")) {
      return place.isUnder("remote") ? Use.SOURCE : Use.SERVICE;
    }
    if (place.field().startsWith("request_mirror_polic")
        || place.extensionType().endsWith("MirrorPolicy")) {
      return Use.MIRROR;
    }
    return place.field().equals("route") || FORWARDER.matcher(place.extensionType()).matches()
        ? Use.TRAFFIC
        : Use.SERVICE;
  }

  private static boolean isSource(Place place) {
    return place.isUnder("api_config_source") || place.isUnder("dynamic_resources");
  }

  private void add(ResourceType type, Value name, Use use, Place place) {
    if (name instanceof Value.Text && !name.text().isEmpty()) {
      found.add(
          new Reference(new ResourceKey(type, name.text()), use, need(type, use, place), place));
    }
  }

  private static Need need(ResourceType type, Use use, Place place) {
    Value message = place.value();
    if (place.isUnder("default_config")
        || (place.field().equals("clusters")
            && use == Use.TRAFFIC
            && message.get("weight").numberOr(0) == 0)) {
      return Need.IDLE;
    }
    if (type == ResourceType.EXTENSION
        && message.at("config_discovery", "default_config").isPresent()) {
      return Need.DEFAULTED;
    }
    boolean lazy =
        type == ResourceType.ROUTE
            ? message.get("on_demand").isTrue()
            : use == Use.TRAFFIC && isPickedLater(place);
    return lazy ? Need.ON_DEMAND : Need.REQUIRED;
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
            .anyMatch(References::picksCluster);
  }

  private static boolean picksCluster(Value filter) {
    Value config = filter.get("typed_config");
    return config.typeName().endsWith(".SniCluster")
        || filter.get("name").text().endsWith(".sni_cluster")
        || config.get("on_new_connection").items().stream()
            .anyMatch(state -> state.get("object_key").text().equals("envoy.tcp_proxy.cluster"));
  }
}
