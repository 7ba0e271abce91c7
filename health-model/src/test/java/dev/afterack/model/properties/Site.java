package dev.afterack.model.properties;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.SCOPED_ROUTE;
import static dev.afterack.model.ResourceType.SECRET;

import dev.afterack.model.Configs;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Certificate;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A listener with what it needs: at most one resource of each type that has the site's name. Their
 * contents come in two generations, which a number in them tells apart.
 */
record Site(int id, Routing routing, Backend backend, Tls tls, Filter filter) {
  static final int OLD = 48001;
  static final int NEW = 48002;

  /** The clusters that all sites share. */
  static final List<String> SHARED = List.of("common", "authz", "modules");

  private static final String FILTERS = "type.googleapis.com/envoy.extensions.filters.";

  enum Routing {
    RDS,
    INLINE,
    SCOPED
  }

  enum Backend {
    STATIC,
    EDS,
    AGGREGATE
  }

  enum Tls {
    NONE,
    SDS,
    MUTUAL,
    FILE
  }

  enum Filter {
    NONE,
    ECDS,
    WASM,
    AUTHZ
  }

  static Site random(int id, Random random) {
    return new Site(
        id,
        any(Routing.values(), random),
        any(Backend.values(), random),
        any(Tls.values(), random),
        any(Filter.values(), random));
  }

  private static <T> T any(T[] choices, Random random) {
    return choices[random.nextInt(choices.length)];
  }

  String name() {
    return "site" + id;
  }

  ResourceKey key(ResourceType type) {
    return new ResourceKey(type, name());
  }

  /** In the order in which a control plane sends them. */
  List<ResourceType> types() {
    return Stream.of(CLUSTER, ENDPOINTS, LISTENER, SECRET, EXTENSION, SCOPED_ROUTE, ROUTE)
        .filter(this::has)
        .toList();
  }

  boolean has(ResourceType type) {
    return switch (type) {
      case ROUTE -> routing != Routing.INLINE;
      case SCOPED_ROUTE -> routing == Routing.SCOPED;
      case ENDPOINTS -> backend != Backend.STATIC;
      case SECRET -> tls == Tls.SDS || tls == Tls.MUTUAL;
      case EXTENSION -> filter == Filter.ECDS;
      default -> true;
    };
  }

  /** The prefix of the stats of its subscription to a type. */
  String subscription(ResourceType type) {
    return switch (type) {
      case LISTENER -> "listener_manager.lds.";
      case CLUSTER -> "cluster_manager.cds.";
      case ROUTE -> "http.%1$s.rds.%1$s.".formatted(name());
      case SCOPED_ROUTE -> "http." + name() + ".scoped_rds.scopes.";
      case ENDPOINTS -> "cluster." + name() + ".";
      case SECRET -> "sds." + name() + ".";
      case EXTENSION -> "extension_config_discovery.http_filter." + name() + ".";
      case VIRTUAL_HOST -> "http.%1$s.vhds.%1$s.".formatted(name());
      default -> "runtime.";
    };
  }

  Certificate certificate(int generation) {
    return Configs.certificate(generation + "a" + id);
  }

  Certificate authority() {
    return Configs.certificate("ca" + id);
  }

  String config(ResourceType type, int generation) {
    return switch (type) {
      case LISTENER -> listener(generation);
      case ROUTE -> table(generation);
      case CLUSTER -> cluster(generation);
      case ENDPOINTS -> Configs.endpoints(name(), generation);
      case SECRET -> Configs.secret(name(), certificate(generation));
      case EXTENSION -> "{name: %s, typed_config: {limit: %d}}".formatted(name(), generation);
      case SCOPED_ROUTE ->
          "{name: %1$s, route_configuration_name: %1$s, key: {fragments: [{string_key: k%2$d}]}}"
              .formatted(name(), generation);
      default -> "{name: %s, limit: %d}".formatted(name(), generation);
    };
  }

  String aggregate() {
    return "{name: %1$s-all, cluster_type: {name: aggregate, typed_config: {clusters: [%1$s]}}}"
        .formatted(name());
  }

  @Override
  public String toString() {
    return name() + List.of(routing, backend, tls, filter);
  }

  private String listener(int generation) {
    return """
        {name: %1$s, address: {socket_address: {address: 127.0.0.1, port_value: 900%2$d}},
         filter_chains: [{%3$s filters: [{name: hcm, typed_config: {
           '@type': %4$snetwork.http_connection_manager.v3.HttpConnectionManager,
           stat_prefix: %1$s, server_name: v%5$d, %6$s,
           http_filters: [%7$s {name: router, typed_config: {'@type': %4$shttp.router.v3.Router}}]}}]}]}"""
        .formatted(name(), id, socket(), FILTERS, generation, routes(), httpFilter());
  }

  private String socket() {
    String leaf =
        "tls_certificate_sds_secret_configs: [{name: %s, sds_config: {ads: {}}}]".formatted(name());
    String context =
        switch (tls) {
          case NONE -> "";
          case SDS -> leaf;
          case MUTUAL ->
              leaf
                  + ", validation_context_sds_secret_config: {name: %s-ca, sds_config: {ads: {}}}"
                      .formatted(name());
          case FILE ->
              "tls_certificates: [{certificate_chain: {filename: /%s.pem}}]".formatted(name());
        };
    return context.isEmpty()
        ? ""
        : "transport_socket: {typed_config: {common_tls_context: {" + context + "}}},";
  }

  private String routes() {
    return switch (routing) {
      case RDS -> "rds: {route_config_name: %s, config_source: {ads: {}}}".formatted(name());
      case INLINE -> "route_config: " + table(0);
      case SCOPED -> "scoped_routes: {name: scopes, scoped_rds: {}}";
    };
  }

  private String httpFilter() {
    return switch (filter) {
      case NONE -> "";
      case ECDS -> "{name: %s, config_discovery: {config_source: {ads: {}}}},".formatted(name());
      case WASM ->
          """
          {name: wasm, typed_config: {'@type': %1$shttp.wasm.v3.Wasm, config: {name: %2$s, vm_config: {
            vm_id: vm-%2$s, code: {remote: {sha256: vm-%2$s, http_uri: {uri: u, cluster: modules}}}}}}},"""
              .formatted(FILTERS, name());
      case AUTHZ ->
          "{name: authz, typed_config: {'@type': %shttp.ext_authz.v3.ExtAuthz, grpc_service: {envoy_grpc: {cluster_name: authz}}}},"
              .formatted(FILTERS);
    };
  }

  private String table(int generation) {
    return """
        {name: %s, virtual_hosts: [{name: all, domains: ['*'], routes: [
          {name: r%d, match: {prefix: /common}, route: {cluster: common}},
          {match: {prefix: /}, route: {cluster: %s}}]}]}"""
        .formatted(name(), generation, backend == Backend.AGGREGATE ? name() + "-all" : name());
  }

  private String cluster(int generation) {
    return """
        {name: %s, per_connection_buffer_limit_bytes: %d, %s,
         transport_socket: {typed_config: {common_tls_context: {}}}}"""
        .formatted(
            name(),
            generation,
            has(ENDPOINTS)
                ? "type: EDS, eds_cluster_config: {eds_config: {ads: {}}}"
                : "type: STATIC, load_assignment: " + Configs.endpoints(name(), 80));
  }
}
