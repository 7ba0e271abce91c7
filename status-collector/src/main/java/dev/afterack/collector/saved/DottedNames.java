package dev.afterack.collector.saved;

import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Stats;
import java.util.HashMap;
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
  private static final List<Scope> IN_CLUSTER =
      List.of(
          scope("internal"),
          scope("external"),
          SSL,
          EXT_AUTHZ,
          RATE_LIMIT,
          scope("client_ssl_socket_factory"),
          scope("outlier_detection"),
          scope("health_check"),
          scope("http2"),
          scope("circuit_breakers").holding(scope("default"), scope("high")));
  private static final List<Scope> ROOTS =
      List.of(
          scope("cluster_manager").holding(scope("cds")),
          scope("listener_manager").holding(scope("lds")),
          new Scope("cluster", List.of("envoy_cluster_name", "cluster_name"), IN_CLUSTER),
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
    String name = within(ROOTS, family.substring("envoy_".length()), labels);
    String code = labels.getOrDefault("envoy_response_code", labels.get("response_code"));
    String codeClass = labels.get("envoy_response_code_class");
    if (code != null) {
      return name + "_" + code;
    }
    return codeClass != null && name.endsWith("_xx")
        ? name.substring(0, name.length() - 2) + codeClass + "xx"
        : name;
  }

  /**
   * Envoy's default tag takes a cluster's name only up to its first dot, and leaves the rest in the
   * series' name. The dump's clusters say where that ends.
   */
  static Map<String, Long> withClusters(Map<String, Long> numbers, List<Dumped> clusters) {
    Map<String, String> prefixes = new HashMap<>();
    for (Dumped cluster : clusters) {
      String name =
          Stats.sanitize(cluster.content().tree().get("alt_stat_name").textOr(cluster.name()));
      int rest = name.indexOf('.') + 1;
      if (rest > 0) {
        String flat = name.substring(0, rest) + name.substring(rest).replaceAll("\\W", "_");
        prefixes.put("cluster." + flat + "_", "cluster." + name + ".");
      }
    }
    Map<String, Long> renamed = new HashMap<>();
    numbers.forEach(
        (name, value) -> {
          int end = name.lastIndexOf('_');
          while (end > 0 && !prefixes.containsKey(name.substring(0, end + 1))) {
            end = name.lastIndexOf('_', end - 1);
          }
          String whole =
              end <= 0
                  ? name
                  : prefixes.get(name.substring(0, end + 1))
                      + within(IN_CLUSTER, name.substring(end + 1), Map.of());
          renamed.merge(whole, value, Long::sum);
        });
    return renamed;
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
