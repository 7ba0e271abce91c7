package dev.afterack.collector.saved;

import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Value;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lists of a config dump, and which of them an entry or resource that stands alone is from. */
final class DumpLists {
  private static final Pattern LIST =
      Pattern.compile(
          "(?:static|dynamic|dynamic_active|dynamic_warming|dynamic_draining|inline)_"
              + "(listeners|clusters|route_configs|scoped_route_configs|secrets|endpoint_configs)"
              + "|(ecds_filters)");
  private static final Set<String> DISCOVERY_TYPES =
      Set.of("STATIC", "STRICT_DNS", "LOGICAL_DNS", "EDS", "ORIGINAL_DST");

  private DumpLists() {}

  /** Null for any other field. */
  static @Nullable ResourceType typeOf(String field) {
    Matcher list = LIST.matcher(field);
    if (!list.matches()) {
      return null;
    }
    return switch (Objects.requireNonNullElse(list.group(1), field)) {
      case "listeners" -> ResourceType.LISTENER;
      case "clusters" -> ResourceType.CLUSTER;
      case "route_configs" -> ResourceType.ROUTE;
      case "scoped_route_configs" -> ResourceType.SCOPED_ROUTE;
      case "secrets" -> ResourceType.SECRET;
      case "endpoint_configs" -> ResourceType.ENDPOINTS;
      default -> ResourceType.EXTENSION;
    };
  }

  /** The field of an entry that holds the resource. */
  static String resourceField(ResourceType type) {
    return switch (type) {
      case ROUTE -> "route_config";
      case SCOPED_ROUTE -> "scoped_route_configs";
      case ENDPOINTS -> "endpoint_config";
      case EXTENSION -> "ecds_filter";
      default -> type.word();
    };
  }

  static String message(ResourceType type) {
    return switch (type) {
      case LISTENER -> "envoy.config.listener.v3.Listener";
      case CLUSTER -> "envoy.config.cluster.v3.Cluster";
      case ROUTE -> "envoy.config.route.v3.RouteConfiguration";
      case SCOPED_ROUTE -> "envoy.config.route.v3.ScopedRouteConfiguration";
      case ENDPOINTS -> "envoy.config.endpoint.v3.ClusterLoadAssignment";
      case SECRET -> "envoy.extensions.transport_sockets.tls.v3.Secret";
      default -> "envoy.config.core.v3.TypedExtensionConfig";
    };
  }

  /** For an entry of a {@code ?resource=} answer, which gives its type and not its list. */
  static @Nullable String listOfEntry(Value entry) {
    if (!entry.typeName().startsWith("envoy.admin.")) {
      return null;
    }
    return switch (simpleName(entry)) {
      case "StaticListener" -> "static_listeners";
      case "DynamicListener" ->
          entry.has("listener") ? "dynamic_active_listeners" : "dynamic_listeners";
      case "StaticCluster" -> "static_clusters";
      case "DynamicCluster" -> "dynamic_active_clusters";
      case "StaticRouteConfig" -> "static_route_configs";
      case "DynamicRouteConfig" -> "dynamic_route_configs";
      case "InlineScopedRouteConfigs" -> "inline_scoped_route_configs";
      case "DynamicScopedRouteConfigs" -> "dynamic_scoped_route_configs";
      case "StaticSecret" -> "static_secrets";
      case "DynamicSecret" ->
          entry.get("version_info").text().equals("uninitialized")
              ? "dynamic_warming_secrets"
              : "dynamic_active_secrets";
      case "StaticEndpointConfig" -> "static_endpoint_configs";
      case "DynamicEndpointConfig" -> "dynamic_endpoint_configs";
      case "EcdsFilterConfig" -> "ecds_filters";
      default -> null;
    };
  }

  /** For a bare resource in istioctl's lists, which hold active ones and give no type. */
  static @Nullable String listOfResource(Value resource) {
    if (resource.has("virtual_hosts")) {
      return resource.has("name") ? "dynamic_route_configs" : "static_route_configs";
    }
    if (hasAny(resource, "filter_chains", "default_filter_chain", "listener_filters")) {
      return "dynamic_active_listeners";
    }
    if (resource.has("cluster_name") && hasAny(resource, "endpoints", "policy")) {
      return "dynamic_endpoint_configs";
    }
    if (!resource.has("name")) {
      return null;
    }
    if (DISCOVERY_TYPES.contains(resource.get("type").text())
        || hasAny(resource, "connect_timeout", "load_assignment", "cluster_type", "lb_policy")) {
      return "dynamic_active_clusters";
    }
    return resource.has("typed_config") ? "ecds_filters" : null;
  }

  private static boolean hasAny(Value message, String... fields) {
    return Arrays.stream(fields).anyMatch(message::has);
  }

  private static String simpleName(Value message) {
    String name = message.typeName();
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
