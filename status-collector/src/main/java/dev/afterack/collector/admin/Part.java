package dev.afterack.collector.admin;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.SCOPED_ROUTE;
import static dev.afterack.model.ResourceType.SECRET;

import dev.afterack.model.ResourceType;
import java.util.EnumSet;
import java.util.Set;

/** What a poll can read again by itself. A part comes after those whose change can change it. */
enum Part {
  LISTENERS(LISTENER, "static_listeners,dynamic_listeners"),
  CLUSTERS(CLUSTER, "static_clusters,dynamic_active_clusters,dynamic_warming_clusters"),
  EXTENSIONS(EXTENSION, "ecds_filters"),
  SCOPES(SCOPED_ROUTE, "dynamic_scoped_route_configs"),
  ROUTES(ROUTE, "dynamic_route_configs"),
  ENDPOINT_SETS(ENDPOINTS, "static_endpoint_configs,dynamic_endpoint_configs"),
  SECRETS(SECRET, "static_secrets,dynamic_active_secrets,dynamic_warming_secrets"),
  HOSTS,
  CERTS,
  INIT_TARGETS,
  VERSIONS;

  private final ResourceType type;
  private final String mask;

  Part() {
    this(ResourceType.PROXY, "");
  }

  Part(ResourceType type, String mask) {
    this.type = type;
    this.mask = mask;
  }

  static Set<Part> dumps() {
    return EnumSet.range(LISTENERS, SECRETS);
  }

  boolean isDump() {
    return !mask.isEmpty();
  }

  /** Of a dump's entries. */
  ResourceType type() {
    return type;
  }

  /** The fields of a dump's section. */
  String mask() {
    return mask;
  }

  /** What can appear or vanish with a change to this part, while no stat of its own moves. */
  Set<Part> dependents() {
    return switch (this) {
      case LISTENERS -> EnumSet.of(EXTENSIONS, SCOPES, ROUTES, SECRETS, CERTS);
      case CLUSTERS -> EnumSet.of(EXTENSIONS, SECRETS, CERTS);
      case EXTENSIONS -> EnumSet.of(SCOPES, ROUTES, SECRETS, CERTS);
      case SCOPES -> EnumSet.of(ROUTES);
      case ROUTES -> EnumSet.of(SECRETS);
      case SECRETS -> EnumSet.of(CERTS);
      case ENDPOINT_SETS, HOSTS, CERTS, INIT_TARGETS, VERSIONS -> EnumSet.noneOf(Part.class);
    };
  }
}
