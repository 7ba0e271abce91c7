package dev.afterack.model.rules;

import static dev.afterack.model.Configs.cluster;
import static dev.afterack.model.Configs.httpListener;

import dev.afterack.model.FakeProxy;

/** Wasm config for a {@link FakeProxy}, and the stats that real Envoy moves for it. */
final class WasmProxy {
  static final String COUNT = "wasm.wasm_vm_count";
  static final String CREATED = "wasm.envoy.wasm.runtime.v8.created";
  static final String FETCHES = "wasm.remote_load_fetch_successes";
  static final String FAILED_FETCHES = "wasm.remote_load_fetch_failures";
  static final String CACHE_HITS = "wasm.remote_load_cache_hits";
  static final String DRAINING = "listener_manager.total_filter_chains_draining";
  static final int VM = FakeProxy.WORKERS + 2;

  private WasmProxy() {}

  static FakeProxy create() {
    return FakeProxy.healthy().put("cluster/modules", cluster("modules"));
  }

  static FakeProxy startVm(FakeProxy proxy) {
    return proxy.count(COUNT, VM).count(CREATED, VM + 1);
  }

  static FakeProxy fetchAndStartVm(FakeProxy proxy) {
    return startVm(proxy).count(FETCHES, 1);
  }

  static String remote(String vmId, String sha256) {
    return plugin(
        vmId, "remote: {sha256: %s, http_uri: {uri: u, cluster: modules}}".formatted(sha256));
  }

  static String inline(String vmId, String sha256) {
    return plugin(vmId, "local: {inline_bytes: 'redacted:%s'}".formatted(sha256));
  }

  static String file(String vmId, String path) {
    return plugin(vmId, "local: {filename: %s}".formatted(path));
  }

  /** The fields of a plugin that is named after its VM. */
  private static String plugin(String vmId, String code) {
    return "name: %s, vm_config: {vm_id: %s, code: {%s}}".formatted(vmId, vmId, code);
  }

  static String config(String plugin) {
    return "{'@type': envoy.extensions.filters.http.wasm.v3.Wasm, config: {%s}}".formatted(plugin);
  }

  static String filter(String plugin) {
    return "{name: wasm, typed_config: %s}".formatted(config(plugin));
  }

  /** Listener "a" with these filters, and the routes to cluster "shop". */
  static FakeProxy serve(FakeProxy proxy, String... filters) {
    return proxy.put("listener/a", listener("a", "", filters));
  }

  static String listener(String name, String serverName, String... filters) {
    return httpListener(
        name,
        "server_name: '%s', rds: {route_config_name: main}, http_filters: [%s]"
            .formatted(serverName, String.join(", ", filters)));
  }

  /** Requests to listener "a" that reach the router, and others that a filter answers with 503. */
  static FakeProxy send(FakeProxy proxy, int routed, int refused) {
    return proxy
        .count("http.a.downstream_rq_total", routed + refused)
        .count("http.a.rq_total", routed)
        .count("http.a.downstream_rq_5xx", refused);
  }
}
