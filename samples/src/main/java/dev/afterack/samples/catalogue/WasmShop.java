package dev.afterack.samples.catalogue;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Push;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;

/** The shop beside a server of Wasm modules, which the Wasm and ECDS scenarios start from. */
record WasmShop(Story story, Backend app, Backend registry) {
  static final String REGISTRY = "registry";
  static final String TRAP = "x-trap: now";

  static WasmShop serve(Story story) {
    OlderWasm.startRuntimeEarly(story);
    Backend app = story.serveShop();
    Backend registry = story.bed().backend(REGISTRY);
    story.envoy().xds().push(staticCluster(REGISTRY, registry.address()));
    return new WasmShop(story, app, registry);
  }

  /** Starts Envoy with these resources, and proves that answers carry the stamp, or none. */
  void start(String stamp, Resource... resources) {
    envoy().xds().push(resources);
    envoy().start();
    provesStamp("the shop answers", stamp);
    story.healthy();
  }

  /** Keeps replaced filter chains, and so their VMs, for Envoy's default of ten minutes. */
  WasmShop drainingSlowly() {
    envoy().flag("--drain-time-s", "600").flag("--parent-shutdown-time-s", "900");
    return this;
  }

  Envoy envoy() {
    return story.envoy();
  }

  Reply get(String... headers) {
    return envoy().client("web").get("/", headers);
  }

  /** A plugin whose module the registry serves. */
  WasmPlugin fetched(String name, WasmModule module) {
    String path = "/" + module.sha256();
    registry.serve(path, module.bytes());
    return WasmPlugin.remote(name, module, REGISTRY, path);
  }

  HttpListener web(WasmPlugin plugin) {
    return web().withFilter(plugin.httpFilter());
  }

  HttpListener web() {
    return envoy().listener("web", "routes");
  }

  /** Cluster {@code app} with an upstream HTTP filter. */
  static Resource appBehind(String filter) {
    return cluster("app")
        .with(
            """
            typed_extension_protocol_options:
              envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
                "@type": envoy.extensions.upstreams.http.v3.HttpProtocolOptions
                explicit_http_config: {http_protocol_options: {}}
                http_filters:
                - %s
                - name: codec
                  typed_config: {"@type": envoy.extensions.filters.http.upstream_codec.v3.UpstreamCodec}
            """
                .formatted(filter));
  }

  Push push(Resource... resources) {
    return envoy().xds().push(resources);
  }

  void provesStamp(String claim, String stamp) {
    story.provesEachTime(
        claim,
        5,
        this::get,
        reply -> reply.isFrom(app) && reply.header(WasmModule.STAMP_HEADER).equals(stamp));
  }

  void provesStatus(String claim, int status) {
    story.provesEachTime(claim, 5, this::get, reply -> reply.status() == status);
  }
}
