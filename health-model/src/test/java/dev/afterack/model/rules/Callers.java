package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.httpListener;

import dev.afterack.model.FakeProxy;
import dev.afterack.model.Hosts;
import dev.afterack.model.evidence.Host;
import java.util.List;

/** A healthy proxy whose listener has filters that call the clusters "one" and "two". */
final class Callers {
  final FakeProxy proxy = FakeProxy.healthy();

  Callers() {
    for (String name : List.of("one", "two")) {
      proxy.put("cluster/" + name, cluster(name));
      host(name, Hosts.healthy(80));
    }
  }

  /** An extension's name and config; the type is given without {@code envoy.extensions.}. */
  static String extension(String name, String type, String fields) {
    return "{name: %s, typed_config: {'@type': x/envoy.extensions.%s, %s}}"
        .formatted(name, type, fields);
  }

  static String grpc(String cluster) {
    return "grpc_service: {envoy_grpc: {cluster_name: " + cluster + "}}";
  }

  FakeProxy manager(String fields) {
    return proxy
        .put("listener/web", httpListener("web", "rds: {route_config_name: main}, " + fields))
        .settle();
  }

  FakeProxy filters(String... filters) {
    return manager("http_filters: " + List.of(filters));
  }

  FakeProxy host(String cluster, Host host) {
    proxy.hosts.put(cluster, List.of(host));
    return proxy;
  }
}
