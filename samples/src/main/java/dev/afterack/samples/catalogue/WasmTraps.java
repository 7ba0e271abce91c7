package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.WasmShop.TRAP;
import static dev.afterack.samples.catalogue.WasmShop.appBehind;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.EXTENSION;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.extension;
import static dev.afterack.samples.testbed.WasmModule.stamping;
import static dev.afterack.samples.testbed.WasmPlugin.inline;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Connection;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.WasmPlugin;
import java.time.Duration;

/** Wasm plugins that loaded, and then crash. */
final class WasmTraps {
  private static final Duration PAUSE = Duration.ofMillis(100);

  private WasmTraps() {}

  @Fault(
      name = "wasm-trap",
      summary = "A Wasm filter traps once, and its worker answers 503 for good")
  static void trap(Story story) {
    WasmShop shop = WasmShop.serve(story).drainingSlowly();
    HttpListener web = shop.web(inline("stamp", stamping("v1")));
    shop.start("v1", web);

    story.step("One request makes the module trap.");
    Connection crashed = crash(shop);
    Runnable stop = story.keepSending(PAUSE, () -> crashed.get("/"));
    story.keepSending(PAUSE, shop::get);
    story.broken(
        error("wasm-crashed").on(LISTENER, "web").saying("stamp", "503"),
        state(LISTENER, "web", "failed"));

    story.heal("The listener is changed, which starts the same module again.");
    stop.run();
    crashed.close();
    story.acked(shop.push(web.withManager("server_name: shop")));
    shop.provesStamp("every worker runs it", "v1");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-trap-upstream",
      summary = "An upstream Wasm filter traps, and the cluster's own stats show no error")
  static void upstreamTrap(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("v1", appBehind(inline("signer", stamping("v1")).httpFilter()));

    story.step("One request makes the module trap.");
    Connection crashed = crash(shop);
    Runnable stop = story.keepSending(PAUSE, () -> crashed.get("/"));
    story.broken(
        error("wasm-crashed").on(CLUSTER, "app").saying("signer"), state(CLUSTER, "app", "failed"));

    story.heal("A new module is pushed.");
    stop.run();
    story.acked(shop.push(appBehind(inline("signer", stamping("v2")).httpFilter())));
    shop.provesStamp("every worker runs it", "v2");
    story.healed(OlderWasm.loaded(story, CLUSTER, "app"));
  }

  @Fault(name = "ecds-wasm-trap", summary = "A Wasm filter that came through ECDS traps")
  static void discoveredTrap(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start(
        "v1",
        shop.web().withDiscoveredFilter("stamp", WasmPlugin.HTTP_FILTER_TYPE),
        extension(shop.fetched("stamp", stamping("v1")).httpFilter()));

    story.step("One request makes the module trap.");
    Connection crashed = crash(shop);
    Runnable stop = story.keepSending(PAUSE, () -> crashed.get("/"));
    story.broken(
        error("wasm-crashed").on(EXTENSION, "stamp").impact(LISTENER, "web"),
        state(EXTENSION, "stamp", "failed"));

    story.heal("A new module is pushed.");
    stop.run();
    story.acked(shop.push(extension(inline("stamp", stamping("v2")).httpFilter())));
    shop.provesStamp("every worker runs it", "v2");
    story.healed(OlderWasm.loaded(story, EXTENSION, "stamp"));
  }

  /** Returns a connection to the worker that crashed. */
  private static Connection crash(WasmShop shop) {
    Connection connection = shop.story().bed().own(shop.envoy().client("web").connect());
    connection.get("/", TRAP);
    shop.story()
        .provesEachTime(
            "that worker refuses harmless requests",
            3,
            () -> connection.get("/"),
            reply -> reply.status() == 503);
    return connection;
  }

  @Fault(
      name = "wasm-trap-reloading",
      summary = "A Wasm filter with FAIL_RELOAD keeps trapping, with 503s until each reload")
  static void reloading(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("v1", shop.web(inline("stamp", stamping("v1")).with("failure_policy: FAIL_RELOAD")));

    story.step("Requests that make the module trap keep coming.");
    Runnable stop = story.keepSending(PAUSE, () -> shop.get(TRAP));
    story.proves("harmless requests fail too", shop::get, reply -> reply.status() == 503);
    story.broken(
        warning("wasm-reloading").on(LISTENER, "web").saying("stamp", "503"),
        state(LISTENER, "web", "failed"));

    story.heal("Those requests stop.");
    stop.run();
    story.keepSending(PAUSE, shop::get);
    shop.provesStamp("the module runs again", "v1");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-trap-fail-open",
      summary = "A fail-open filter traps: one 503 is all that shows, and its worker then skips it")
  static void failOpen(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.envoy().flag("--concurrency", "1");
    shop.start("v1", shop.web(inline("stamp", stamping("v1")).failOpen()));

    story.step("One request makes the module trap.");
    shop.get(TRAP);
    shop.provesStamp("requests skip the filter", "");
    OlderWasm.broken(
        story,
        LISTENER,
        "web",
        state(LISTENER, "web", "unverified").because("may have crashed").missedByLateStart());

    story.heal("A new module is pushed.");
    story.acked(shop.push(shop.web(inline("stamp", stamping("v2")).failOpen())));
    shop.provesStamp("it runs", "v2");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }
}
