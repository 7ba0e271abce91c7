package dev.afterack.controlplane.client;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeSet;

/**
 * Names an xDS resource as Afterack does.
 *
 * @param type {@code listener}, {@code route}, {@code cluster}, {@code endpoints}, {@code secret},
 *     {@code extension}, {@code scoped-route}, {@code virtual-host} or {@code runtime}; in a {@link
 *     Transition} also {@code proxy}
 */
public record ResourceId(String type, String name) {
  private static final Map<String, String> TYPES =
      Map.of(
          "envoy.config.listener.v3.Listener", "listener",
          "envoy.config.route.v3.RouteConfiguration", "route",
          "envoy.config.cluster.v3.Cluster", "cluster",
          "envoy.config.endpoint.v3.ClusterLoadAssignment", "endpoints",
          "envoy.extensions.transport_sockets.tls.v3.Secret", "secret",
          "envoy.config.core.v3.TypedExtensionConfig", "extension",
          "envoy.config.route.v3.ScopedRouteConfiguration", "scoped-route",
          "envoy.config.route.v3.VirtualHost", "virtual-host",
          "envoy.service.runtime.v3.Runtime", "runtime");

  public ResourceId {
    requireNonNull(type, "type");
    requireNonNull(name, "name");
  }

  public static ResourceId listener(String name) {
    return new ResourceId("listener", name);
  }

  /** A route table: a {@code RouteConfiguration}. */
  public static ResourceId route(String name) {
    return new ResourceId("route", name);
  }

  public static ResourceId cluster(String name) {
    return new ResourceId("cluster", name);
  }

  public static ResourceId endpoints(String name) {
    return new ResourceId("endpoints", name);
  }

  public static ResourceId secret(String name) {
    return new ResourceId("secret", name);
  }

  /** From the type URL of a discovery response, such as {@code Resources.V3.LISTENER_TYPE_URL}. */
  public static ResourceId ofTypeUrl(String typeUrl, String name) {
    String type = TYPES.get(typeUrl.substring(typeUrl.lastIndexOf('/') + 1));
    if (type == null) {
      throw new IllegalArgumentException(
          "typeUrl: "
              + typeUrl
              + " (expected: the URL of one of "
              + String.join(", ", new TreeSet<>(TYPES.keySet()))
              + ")");
    }
    return new ResourceId(type, name);
  }

  /** Such as {@code listener/web}. */
  @Override
  public String toString() {
    return type + "/" + name;
  }
}
