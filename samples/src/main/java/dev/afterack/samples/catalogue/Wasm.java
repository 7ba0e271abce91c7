package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Push;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;

/** Wasm plugins that are configured, and do not run. */
final class Wasm {
  private Wasm() {}

  @Fault(
      name = "wasm-never-loads",
      summary = "A Wasm filter is ACKed and never loads, so every request is refused")
  static void neverLoads(Story story) {
    Backend app = story.serveShop();
    Backend registry = startWithRegistry(story, app);
    Client client = story.envoy().client("web");

    story.step("A sign-in filter is rolled out while the server that holds its module is failing.");
    registry.failWith(503);
    story.acked(push(story, signIn("/v1.wasm")));
    story.provesEachTime(
        "signed-in users are refused",
        5,
        () -> client.get("/", "authorization: alice"),
        reply -> reply.status() == 503);
    story.broken(
        error("wasm-not-loaded").on(LISTENER, "web").saying("sign-in", "503"),
        state(LISTENER, "web", "failed"));

    story.heal("The server recovers. Envoy never fetches again, so the filter gets a new URL.");
    registry.recover();
    story.acked(push(story, signIn("/v2.wasm")));
    story.proves(
        "signed-in users get through",
        () -> client.get("/", "authorization: alice"),
        reply -> reply.isFrom(app));
    story.proves("strangers do not", () -> client.get("/"), reply -> reply.status() == 403);
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-never-loads-fail-open",
      summary = "A fail-open Wasm filter is ACKed and never loads, so every request skips it")
  static void neverLoadsFailOpen(Story story) {
    Backend app = story.serveShop();
    Backend registry = startWithRegistry(story, app);
    Client client = story.envoy().client("web");

    story.step("A fail-open sign-in filter is rolled out while its module cannot be fetched.");
    registry.failWith(503);
    story.acked(push(story, signIn("/v1.wasm").failOpen()));
    story.proves(
        "Envoy's config dump shows the filter as active",
        () -> story.envoy().admin().json("/config_dump?resource=dynamic_listeners"),
        dump -> dump.at("/configs/0/active_state").toString().contains("sign-in"));
    story.provesEachTime("strangers walk in", 5, () -> client.get("/"), reply -> reply.isFrom(app));
    story.broken(
        error("wasm-not-loaded").on(LISTENER, "web").saying("sign-in", "skip"),
        state(LISTENER, "web", "failed"));

    story.heal("The module's server recovers, and the filter gets a new URL.");
    registry.recover();
    story.acked(push(story, signIn("/v2.wasm").failOpen()));
    story.provesEachTime(
        "strangers are kept out", 5, () -> client.get("/"), reply -> reply.status() == 403);
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  /** Starts the shop beside a server of Wasm modules, which it returns. */
  private static Backend startWithRegistry(Story story, Backend app) {
    Envoy envoy = story.envoy();
    OlderWasm.startRuntimeEarly(story);
    Backend registry = story.bed().backend("registry");
    registry.serve("/v1.wasm", WasmModule.guard().bytes());
    registry.serve("/v2.wasm", WasmModule.guard().bytes());
    envoy.xds().push(staticCluster("registry", registry.address()));
    envoy.start();
    story.proves(
        "the shop answers", () -> envoy.client("web").get("/"), reply -> reply.isFrom(app));
    story.healthy();
    return registry;
  }

  private static WasmPlugin signIn(String path) {
    return WasmPlugin.remote("sign-in", WasmModule.guard(), "registry", path);
  }

  private static Push push(Story story, WasmPlugin plugin) {
    Envoy envoy = story.envoy();
    return envoy.xds().push(envoy.listener("web", "routes").withFilter(plugin.httpFilter()));
  }
}
