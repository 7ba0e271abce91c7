package dev.afterack.samples.testbed;

import com.google.protobuf.Message;
import java.util.Arrays;
import java.util.Locale;

/** The types that the control plane serves, in the order in which it sends them. */
public enum ResourceType {
  RUNTIME("envoy.service.runtime.v3.Runtime"),
  SECRET("envoy.extensions.transport_sockets.tls.v3.Secret"),
  CLUSTER("envoy.config.cluster.v3.Cluster"),
  ENDPOINTS("envoy.config.endpoint.v3.ClusterLoadAssignment"),
  EXTENSION("envoy.config.core.v3.TypedExtensionConfig"),
  LISTENER("envoy.config.listener.v3.Listener"),
  SCOPED_ROUTE("envoy.config.route.v3.ScopedRouteConfiguration"),
  ROUTE("envoy.config.route.v3.RouteConfiguration"),
  VIRTUAL_HOST("envoy.config.route.v3.VirtualHost");

  private final String messageName;

  ResourceType(String messageName) {
    this.messageName = messageName;
  }

  static ResourceType ofUrl(String url) {
    return Arrays.stream(values())
        .filter(type -> type.url().equals(url))
        .findFirst()
        .orElseThrow(() -> new TestBedException("the control plane does not serve " + url));
  }

  /** What Afterack's API calls this type. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String url() {
    return Yaml.TYPE_PREFIX + messageName;
  }

  Message prototype() {
    return Protos.prototype(url());
  }

  /** Whether Envoy asks for all resources of this type, and not for some by name. */
  boolean isWildcard() {
    return this == CLUSTER || this == LISTENER || this == SCOPED_ROUTE;
  }
}
