package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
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
  private static final List<String> SERVICE_FIELDS =
      List.of("collector_cluster", "tcp_cluster_name", "auth_api_cluster");

  private static final List<String> TRAFFIC_FIELDS =
      List.of("default_cluster", "override_upstream_cluster");

  /** Of type {@code SdsSecretConfig}, which without {@code sds_config} names a static secret. */
  private static final Set<String> SECRET_FIELDS =
      Set.of("token_secret", "hmac_secret", "client_secret", "credential", "encryption_parameters");

  /** Where a config source lies: in a resource, and in the bootstrap. */
  private static final Set<String> SOURCE_FIELDS =
      Set.of("api_config_source", "dynamic_resources", "remote");

  /** Extensions in which a plain {@code cluster} is where the traffic itself goes. */
  private static final Pattern FORWARDER = Pattern.compile("_proxy|\\.route\\.|router\\.");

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
      clusterLists(place);
      add(ResourceType.LISTENER, place.value().get("server_listener_name"), Use.TRAFFIC, place);
    }
  }

  private void parts(Place place) {
    Value message = place.value();
    if (message.has("sds_config") || namesStaticSecret(place)) {
      add(ResourceType.SECRET, message.get("name"), Use.PART, place);
    }
    for (Value name : message.get("prefetch_secret_names").items()) {
      add(ResourceType.SECRET, name, Use.PART, place);
    }
    if (message.has("config_discovery")) {
      add(ResourceType.EXTENSION, message.get("name"), Use.PART, place);
    }
    add(ResourceType.ROUTE, message.get("route_config_name"), Use.PART, place);
    add(ResourceType.ROUTE, message.get("route_configuration_name"), Use.PART, place);
    if (place.parent() == null && message.get("type").text().equals("EDS")) {
      Value service = message.at("eds_cluster_config", "service_name");
      Value name = service.text().isEmpty() ? message.get("name") : service;
      add(ResourceType.ENDPOINTS, name, Use.PART, place);
    }
  }

  private static boolean namesStaticSecret(Place place) {
    Place parent = place.parent();
    boolean named =
        place.field().contains("sds_secret_config")
            || SECRET_FIELDS.contains(place.field())
            || (parent != null && parent.field().equals("secret_configs"));
    return named && !place.value().has("typed_config") && !isForeign(place);
  }

  private void clusters(Place place) {
    Value message = place.value();
    if (message.has("cluster") && (message.has("uri") || !isForeign(place))) {
      add(ResourceType.CLUSTER, message.get("cluster"), useOfCluster(place), place);
    }
    for (String field : TRAFFIC_FIELDS) {
      if (message.has(field) && !isForeign(place)) {
        add(ResourceType.CLUSTER, message.get(field), Use.TRAFFIC, place);
      }
    }
    for (String field : SERVICE_FIELDS) {
      add(ResourceType.CLUSTER, message.get(field), Use.SERVICE, place);
    }
    if (place.field().equals("envoy_grpc")) {
      add(ResourceType.CLUSTER, message.get("cluster_name"), serviceOrSource(place), place);
    }
  }

  private void clusterLists(Place place) {
    Value message = place.value();
    if (message.has("cluster_names") && !isForeign(place)) {
      for (Value name : message.get("cluster_names").items()) {
        add(ResourceType.CLUSTER, name, serviceOrSource(place), place);
      }
    }
    for (String name : message.get("cluster_min_healthy_percentages").fields()) {
      add(ResourceType.CLUSTER, new Value.Text(name), Use.SERVICE, place);
    }
    if (message.has("clusters") && place.isUnder("cluster_type")) {
      for (Value name : message.get("clusters").items()) {
        add(ResourceType.CLUSTER, name, Use.MEMBER, place);
      }
    }
    if (place.field().equals("clusters")) {
      if (place.isUnder("cluster_type")) {
        add(ResourceType.CLUSTER, message.get("name"), Use.MEMBER, place);
      } else if (place.isUnder("priority_groups")) {
        add(ResourceType.CLUSTER, message.get("cluster_name"), Use.TRAFFIC, place);
      } else if (place.isUnder("weighted_clusters")) {
        add(ResourceType.CLUSTER, message.get("name"), Use.TRAFFIC, place);
      }
    }
  }

  /** In a third party's own message, a bare word such as {@code cluster} may well be a label. */
  private static boolean isForeign(Place place) {
    String type = place.extensionType();
    return !type.isEmpty() && !type.startsWith("envoy.") && !FORWARDER.matcher(type).find();
  }

  private static Use useOfCluster(Place place) {
    if (place.value().has("uri")) {
      return serviceOrSource(place);
    }
    if (place.field().startsWith("request_mirror_polic")
        || place.extensionType().endsWith("MirrorPolicy")) {
      return Use.MIRROR;
    }
    if (place.field().equals("mcp_cluster") && place.isUnder("cluster_type")) {
      return Use.MEMBER;
    }
    return place.field().equals("route") || FORWARDER.matcher(place.extensionType()).find()
        ? Use.TRAFFIC
        : Use.SERVICE;
  }

  private static Use serviceOrSource(Place place) {
    return place.nearest(around -> SOURCE_FIELDS.contains(around.field())).isPresent()
        ? Use.SOURCE
        : Use.SERVICE;
  }

  private void add(ResourceType type, Value name, Use use, Place place) {
    if (name instanceof Value.Text && !name.text().isEmpty()) {
      ResourceKey target = new ResourceKey(type, name.text());
      found.add(new Reference(target, use, Needs.of(type, use, place), place));
    }
  }
}
