package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.WasmShop.REGISTRY;
import static dev.afterack.samples.catalogue.WasmShop.appBehind;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.WasmModule.stamping;
import static dev.afterack.samples.testbed.WasmPlugin.inline;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Admin;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The other ways in which a Wasm module is accepted and does not run. */
final class WasmLoading {
  private WasmLoading() {}

  @Fault(
      name = "wasm-wrong-sha256",
      summary = "A module's hash differs, while the replaced VM drains and fills the count")
  static void wrongSha256(Story story) {
    WasmShop shop = WasmShop.serve(story).drainingSlowly();
    shop.start("v1", shop.web(shop.fetched("stamp-1", stamping("v1"))));

    story.step("The registry serves other bytes than the update expects.");
    shop.registry().serve("/v2", stamping("tampered").bytes());
    story.acked(shop.push(shop.web(WasmPlugin.remote("stamp-2", stamping("v2"), REGISTRY, "/v2"))));
    shop.provesStatus("requests are refused", 503);
    story.broken(
        error("wasm-not-loaded").on(LISTENER, "web").saying("stamp-2", "503").missedByLateStart(),
        state(LISTENER, "web", "failed").missedByLateStart());

    story.heal("A sound module is pushed while both older versions still drain.");
    story.acked(shop.push(shop.web(shop.fetched("stamp-3", stamping("v3")))));
    shop.provesStamp("the new module runs", "v3");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-network-filter-unloadable",
      summary = "A network filter's module is fetched and is not Wasm, so connections are closed")
  static void unloadableNetworkFilter(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("");

    story.step("The registry holds a sign-in page where the module should be.");
    WasmPlugin junk = shop.fetched("meter", WasmModule.corrupt());
    story.acked(shop.push(shop.web().withNetworkFilter(junk.as(WasmPlugin.NETWORK_FILTER_TYPE))));
    story.provesEachTime("connections are closed", 5, shop::get, Reply::failed);
    OlderWasm.broken(
        story,
        LISTENER,
        "web",
        error("wasm-not-loaded").on(LISTENER, "web").saying("meter", "connections"),
        state(LISTENER, "web", "failed"));

    story.heal("The real module is published.");
    WasmPlugin meter = shop.fetched("meter", stamping("unused"));
    story.acked(shop.push(shop.web().withNetworkFilter(meter.as(WasmPlugin.NETWORK_FILTER_TYPE))));
    shop.provesStamp("the shop answers", "");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-upstream-filter-uncounted",
      summary = "An upstream filter's fetch fails on an Envoy that hides its Wasm stats")
  static void upstreamFilterUncounted(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.envoy().bootstrap().statsMatcher("exclusion_list: {patterns: [{prefix: wasm.}]}");
    shop.start("");

    story.step("A cluster gets a Wasm filter while the registry is failing.");
    shop.registry().failWith(503);
    story.acked(shop.push(appBehind(shop.fetched("signer", stamping("v1")).httpFilter())));
    shop.provesStatus("requests are refused", 503);
    story.broken(
        error("wasm-not-loaded").on(CLUSTER, "app").saying("signer").related(CLUSTER, REGISTRY),
        state(CLUSTER, "app", "failed"));

    story.heal("The registry recovers, and a new module is pushed. Nothing can prove it loaded.");
    shop.registry().recover();
    story.acked(shop.push(appBehind(shop.fetched("signer", stamping("v2")).httpFilter())));
    shop.provesStamp("the filter runs", "v2");
    story.healed(state(CLUSTER, "app", "unverified"), proxyField("visibility", "wasm_vm_count"));
  }

  @Fault(
      name = "wasm-local-code-refused",
      summary = "An inline module refuses to start, which is NACKed though it is fail-open")
  static void localCodeRefused(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("v1", shop.web(inline("stamp", stamping("v1"))));

    story.step("A fail-open module that refuses to start is pushed.");
    story.nacked(shop.push(shop.web(inline("stamp", WasmModule.refusingToStart()).failOpen())));
    shop.provesStamp("the old module runs", "v1");
    story.broken(
        error("config-rejected").on(LISTENER, "web"),
        state(LISTENER, "web", "rejected").serving(true));

    story.heal("A sound module is pushed.");
    story.acked(shop.push(shop.web(inline("stamp", stamping("v2")))));
    shop.provesStamp("the new module runs", "v2");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-slow-fetch",
      summary = "A module's fetch hangs, so the listener keeps warming")
  static void slowFetch(Story story) {
    story.grace(Duration.ofSeconds(2));
    WasmShop shop = WasmShop.serve(story);
    shop.start("v1", shop.web(inline("stamp", stamping("v1"))));

    story.step("The registry hangs during an update.");
    shop.registry().hang();
    story.acked(shop.push(shop.web(shop.fetched("stamp", stamping("v2")))));
    shop.provesStamp("the old module runs", "v1");
    story.broken(
        warning("stuck-warming").on(LISTENER, "web").saying("module", "stamp"),
        state(LISTENER, "web", "pending").serving(true));

    story.heal("The registry answers.");
    shop.registry().recover();
    shop.provesStamp("the new module runs", "v2");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-some-workers",
      summary = "A module fails to start on some workers, which skip it though it is fail-closed")
  static void someWorkers(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.envoy().flag("--concurrency", "3");
    shop.start("");

    story.step("A filter that refuses everyone starts on only some workers.");
    story.acked(shop.push(shop.web(inline("lock", WasmModule.flakyAtStart()))));
    story.proves("one worker runs it", () -> statuses(shop), seen -> seen.contains(403));
    story.proves("another lets everyone in", () -> statuses(shop), seen -> seen.contains(200));
    OlderWasm.broken(
        story,
        LISTENER,
        "web",
        error("wasm-not-loaded").on(LISTENER, "web").saying("lock", "every worker", "skip"),
        state(LISTENER, "web", "failed"));

    story.heal("A module that starts reliably is pushed.");
    story.acked(shop.push(shop.web(inline("lock", WasmModule.guard()))));
    story.proves("all refuse strangers", () -> statuses(shop), Set.of(403)::equals);
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  private static Set<Integer> statuses(WasmShop shop) {
    return Stream.generate(shop::get).limit(20).map(Reply::status).collect(Collectors.toSet());
  }

  @Fault(
      name = "wasm-shared-vm-id",
      summary = "A second fetched module has the first one's vm_id, so the first runs in its place")
  static void sharedVmId(Story story) {
    WasmShop shop = WasmShop.serve(story);
    String noVmId = "vm_config: {vm_id: null}";
    shop.start("v1", shop.web(shop.fetched("stamp", stamping("v1")).with(noVmId)));
    HttpListener staff = shop.envoy().listener("staff", "routes");
    Client client = shop.envoy().client("staff");
    WasmPlugin signIn = shop.fetched("sign-in", WasmModule.guard());

    story.step("Another listener gets a sign-in filter, also without a vm_id.");
    story.acked(shop.push(staff.withFilter(signIn.with(noVmId).httpFilter())));
    story.proves(
        "strangers walk in, stamped by the other module",
        () -> client.get("/"),
        reply -> reply.isFrom(shop.app()) && reply.header(WasmModule.STAMP_HEADER).equals("v1"));
    OlderWasm.broken(
        story,
        LISTENER,
        "staff",
        error("wasm-not-loaded")
            .on(LISTENER, "staff")
            .saying("sign-in", "vm_id")
            .missedByLateStart(),
        state(LISTENER, "staff", "failed").missedByLateStart(),
        error("wasm-not-loaded").related(LISTENER, "staff").optional());

    story.heal("The filter gets a vm_id of its own.");
    story.acked(shop.push(staff.withFilter(signIn.httpFilter())));
    story.proves("strangers are kept out", () -> client.get("/"), reply -> reply.status() == 403);
    story.healed(OlderWasm.loaded(story, LISTENER, "staff"));
  }

  @Fault(
      name = "wasm-outdated",
      summary = "A fetched module is updated under the same vm_id, and the old one keeps running")
  static void outdated(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("v1", shop.web(shop.fetched("stamp", stamping("v1"))));
    WasmPlugin update = shop.fetched("stamp", stamping("v2"));
    Admin admin = shop.envoy().admin();

    story.step("The module is updated to a new sha256.");
    story.acked(shop.push(shop.web(update)));
    Await.until(
        "the old filter chain to drain",
        () ->
            admin.stat("listener_manager.listener_in_place_updated") == 1
                && admin.stat("listener_manager.total_listeners_warming") == 0
                && admin.stat("listener_manager.total_filter_chains_draining") == 0);
    shop.provesStamp("the old module runs, even after the drain", "v1");
    story.broken(
        warning("wasm-outdated").on(LISTENER, "web").saying("stamp").missedByLateStart(),
        state(LISTENER, "web", "stale").missedByLateStart());

    story.heal("The module gets a new vm_id.");
    story.acked(shop.push(shop.web(update.with("vm_config: {vm_id: v2}"))));
    shop.provesStamp("the new module runs", "v2");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }

  @Fault(
      name = "wasm-nack-on-cache-miss",
      summary = "With nack_on_code_cache_miss a listener is refused until it is sent again")
  static void nackOnCacheMiss(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("");
    WasmPlugin stamp =
        shop.fetched("stamp", stamping("v1")).with("vm_config: {nack_on_code_cache_miss: true}");

    story.step("A module that Envoy has not cached is pushed.");
    story.nacked(shop.push(shop.web(stamp)));
    shop.provesStamp("no module runs", "");
    story.broken(error("config-rejected").on(LISTENER, "web"), state(LISTENER, "web", "rejected"));

    story.heal("Envoy has fetched it meanwhile, and the listener is sent again.");
    Await.until(
        "the fetch", () -> shop.envoy().admin().stat("cluster.registry.upstream_rq_200") > 0);
    story.acked(shop.envoy().xds().resend(LISTENER));
    shop.provesStamp("the module runs", "v1");
    story.healed(OlderWasm.loaded(story, LISTENER, "web"));
  }
}
