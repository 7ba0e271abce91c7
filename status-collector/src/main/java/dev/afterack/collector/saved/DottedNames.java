package dev.afterack.collector.saved;

import java.util.List;
import java.util.Map;

/**
 * Gives a Prometheus series the name that Envoy has for it. Envoy moves the variable parts of a
 * name into labels and turns the dots that are left into underscores, so the scopes must be known.
 */
final class DottedNames {
  /** A scope's name, the labels that may hold the part after it, and the scopes inside it. */
  private record Scope(String name, List<String> labels, List<Scope> inner) {
    Scope holding(Scope... scopes) {
      return new Scope(name, labels, List.of(scopes));
    }
  }

  private static final Scope SSL = scope("ssl");
  private static final Scope EXT_AUTHZ = scope("ext_authz", "envoy_ext_authz_prefix");
  private static final Scope LUA = scope("lua", "envoy_lua_prefix");
  private static final Scope RATE_LIMIT = scope("ratelimit", "envoy_ratelimit_prefix");
  private static final List<Scope> ROOTS =
      List.of(
          scope("cluster_manager").holding(scope("cds")),
          scope("listener_manager").holding(scope("lds")),
          scope("cluster", "envoy_cluster_name", "cluster_name")
              .holding(
                  SSL,
                  EXT_AUTHZ,
                  RATE_LIMIT,
                  scope("client_ssl_socket_factory"),
                  scope("outlier_detection"),
                  scope("health_check"),
                  scope("http2"),
                  scope("circuit_breakers").holding(scope("default"), scope("high"))),
          scope("listener", "envoy_listener_address", "listener_address")
              .holding(
                  SSL,
                  scope("server_ssl_socket_factory"),
                  scope("quic_server_transport_socket_factory"),
                  scope("admin"),
                  scope("http", "envoy_http_conn_manager_prefix", "http_conn_manager_prefix")),
          scope("http", "envoy_http_conn_manager_prefix", "http_conn_manager_prefix")
              .holding(
                  EXT_AUTHZ,
                  LUA,
                  scope("rds", "envoy_rds_route_config"),
                  scope("scoped_rds", "envoy_scoped_rds_config"),
                  scope("ext_proc"),
                  scope("jwt_authn"),
                  scope("rbac"),
                  scope("tracing")),
          scope("tcp", "envoy_tcp_prefix", "tcp_prefix"),
          scope("sds", "envoy_xds_resource_name"),
          scope("access_logs")
              .holding(scope("grpc_access_log"), scope("open_telemetry_access_log")),
          scope("tracing").holding(scope("opentelemetry"), scope("zipkin"), scope("datadog")),
          scope("wasm")
              .holding(
                  scope("envoy.wasm.runtime")
                      .holding(scope("v8"), scope("null"), scope("wasmtime"), scope("wamr"))),
          scope("control_plane"),
          scope("runtime"),
          scope("server"),
          EXT_AUTHZ,
          RATE_LIMIT);

  private DottedNames() {}

  private static Scope scope(String name, String... labels) {
    return new Scope(name, List.of(labels), List.of());
  }

  /** What lies in no known scope keeps its underscores, and so matches no rule's stat. */
  static String of(String family, Map<String, String> labels) {
    return within(ROOTS, family.substring("envoy_".length()), labels);
  }

  private static String within(List<Scope> scopes, String rest, Map<String, String> labels) {
    for (Scope scope : scopes) {
      if (rest.startsWith(scope.name().replace('.', '_') + "_")) {
        String part =
            scope.labels().stream()
                .filter(labels::containsKey)
                .map(label -> labels.get(label) + ".")
                .findFirst()
                .orElse("");
        String inner = rest.substring(scope.name().length() + 1);
        return scope.name() + "." + part + within(scope.inner(), inner, labels);
      }
    }
    return rest;
  }
}
