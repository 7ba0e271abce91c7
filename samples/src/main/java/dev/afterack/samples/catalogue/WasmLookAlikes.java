package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.WasmShop.appBehind;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.WasmModule.stamping;
import static dev.afterack.samples.testbed.WasmPlugin.inline;

import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import dev.afterack.samples.testbed.Yaml;
import java.time.Duration;
import java.util.List;

/** Healthy Wasm whose stats look like a shortfall or a crash. */
final class WasmLookAlikes {
  private WasmLookAlikes() {}

  @LookAlike(
      name = "wasm-everywhere",
      summary = "Plugins in every placement, some sharing a VM, while replaced ones drain")
  static void everywhere(Story story) {
    story.needsEnvoy(OlderWasm.COUNTED_SINCE, "1.36 does not count its VMs");
    story.grace(Duration.ofSeconds(1));
    WasmShop shop = WasmShop.serve(story).drainingSlowly();
    WasmModule module = stamping("on");
    shop.envoy()
        .flag("--concurrency", "1")
        .bootstrap()
        .amend(
            "{bootstrap_extensions: [%s, %s], stats_sinks: [%s]}"
                .formatted(
                    inline("service", module).service(false),
                    inline("singleton", module).service(true),
                    inline("sink", module).as("envoy.extensions.stat_sinks.wasm.v3.Wasm")));
    shop.start("on", shop.web(shop.fetched("fetched", module)));

    story.step("Every other placement gets a plugin, and the fetched one comes from the cache.");
    WasmPlugin shared = inline("shared", module);
    String file = Yaml.quote(module.writeTo(story.bed().directory()).toString());
    HttpListener web =
        shop.web(shop.fetched("fetched", module))
            .withFilter(shared.httpFilter())
            .withFilter(shared.with("{name: twin, root_id: twin}").httpFilter())
            .withFilter(
                shared
                    .with(
                        "vm_config: {code: {local: {inline_bytes: null, filename: %s}}}"
                            .formatted(file))
                    .httpFilter())
            .withFilter(inline("struct", module).asTypedStruct())
            .withFilter(composite(inline("composite", module)))
            .withManager(
                "access_log: [%s]"
                    .formatted(
                        inline("log", module)
                            .as("envoy.extensions.access_loggers.wasm.v3.WasmAccessLog")))
            .withNetworkFilter(inline("network", module).as(WasmPlugin.NETWORK_FILTER_TYPE));
    story.acked(shop.push(web, appBehind(inline("upstream", module).httpFilter())));
    story.proves(
        "nine VMs run on the worker and two on the main thread alone",
        () -> shop.envoy().admin().stat("wasm.wasm_vm_count"),
        count -> count == 9 * 3 + 2 * 2);
    shop.provesStamp("requests pass through them", "on");
    story.quiet(
        state(LISTENER, "web", "effective").missedByLateStart(),
        state(CLUSTER, "app", "effective"));
  }

  private static String composite(WasmPlugin plugin) {
    return """
        name: composite
        typed_config:
          "@type": envoy.extensions.common.matching.v3.ExtensionWithMatcher
          extension_config:
            name: composite
            typed_config: {"@type": envoy.extensions.filters.http.composite.v3.Composite}
          xds_matcher:
            on_no_match:
              action:
                name: run
                typed_config:
                  "@type": envoy.extensions.filters.http.composite.v3.ExecuteFilterAction
                  typed_config: %s
        """
        .formatted(plugin.httpFilter());
  }

  @LookAlike(
      name = "wasm-hot-restart",
      summary = "A hot restart, during which the VM count holds both processes' VMs")
  static void hotRestart(Story story) {
    story.grace(Duration.ofSeconds(3));
    WasmShop shop = WasmShop.serve(story);
    shop.envoy().hotRestartable();
    shop.start("v1", shop.web(shop.fetched("stamp", stamping("v1"))));

    story.step("Envoy is hot restarted.");
    shop.envoy().hotRestart();
    shop.provesStamp("the module runs", "v1");
    story.quiet(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @LookAlike(
      name = "wasm-beside-other-5xx",
      summary = "The application, a direct response and an injected fault answer 5xx beside Wasm")
  static void otherErrors(Story story) {
    story.grace(Duration.ofSeconds(1));
    WasmShop shop = WasmShop.serve(story);
    shop.push(
        routes(
            "routes",
            """
            - {match: {prefix: /closed}, direct_response: {status: 503}}
            - {match: {prefix: /}, route: {cluster: app}}
            """),
        shop.web(inline("sign-in", WasmModule.guard()))
            .withFilter(
                """
                name: fault
                typed_config:
                  "@type": envoy.extensions.filters.http.fault.v3.HTTPFault
                  abort: {http_status: 503, percentage: {numerator: 100}}
                  headers: [{name: x-fault, present_match: true}]
                """));
    Client client = shop.envoy().start().client("web");
    String user = "authorization: alice";
    story.proves(
        "the shop answers", () -> client.get("/", user), reply -> reply.isFrom(shop.app()));
    story.healthy();

    story.step("Errors of every other kind mix with the plugin's own 403s.");
    shop.app().failWith(503);
    story.keepSending(Duration.ofMillis(100), () -> sendMixture(client, user));
    story.proves(
        "the plugin still decides",
        () -> sendMixture(client, user),
        List.of(403, 503, 503, 503)::equals);
    story.quiet(OlderWasm.loaded(story, LISTENER, "web"));
  }

  private static List<Integer> sendMixture(Client client, String user) {
    return List.of(
        client.get("/").status(),
        client.get("/", user).status(),
        client.get("/closed", user).status(),
        client.get("/", user, "x-fault: on").status());
  }
}
