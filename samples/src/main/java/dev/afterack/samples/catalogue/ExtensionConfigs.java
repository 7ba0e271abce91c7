package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.WasmShop.appBehind;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.EXTENSION;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.extension;
import static dev.afterack.samples.testbed.WasmModule.stamping;
import static dev.afterack.samples.testbed.WasmPlugin.inline;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;
import dev.afterack.samples.testbed.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Filters whose config comes through ECDS. */
final class ExtensionConfigs {
  private static final String LUA = "envoy.extensions.filters.http.lua.v3.Lua";
  private static final String FILTER = "stamp";
  private static final String SOURCE =
      "{ads: {}, resource_api_version: V3, initial_fetch_timeout: 1s}";

  private ExtensionConfigs() {}

  @Fault(
      name = "ecds-never-delivered",
      summary = "HTTP, network, listener and upstream filters name configs that never come")
  static void neverDelivered(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("");
    Envoy envoy = shop.envoy();
    String rbac = "envoy.extensions.filters.network.rbac.v3.RBAC";
    String inspector = "envoy.extensions.filters.listener.http_inspector.v3.HttpInspector";
    String mutation = "envoy.extensions.filters.http.header_mutation.v3.HeaderMutation";
    List<String> listeners = List.of("http", "network", "listener", "web");
    Supplier<List<Integer>> statuses =
        () -> listeners.stream().map(name -> envoy.client(name).get("/").status()).toList();

    story.step("Four filters are added, and the control plane has none of their configs.");
    story.acked(
        shop.push(
            envoy.listener("http", "routes").withFilter(discovered("http", LUA, "")),
            envoy.listener("network", "routes").withNetworkFilter(discovered("network", rbac, "")),
            envoy
                .listener("listener", "routes")
                .with("listener_filters: [%s]".formatted(discovered("listener", inspector, ""))),
            appBehind(discovered("upstream", mutation, ""))));
    Await.until(
        "the listeners",
        () -> envoy.admin().stat("listener_manager.total_listeners_active") == listeners.size());
    story.proves("they answer 500 or close", statuses, List.of(500, 0, 0, 500)::equals);
    story.broken(
        error("reference-missing").on(EXTENSION, "http").saying("500"),
        error("reference-missing").on(EXTENSION, "network").saying("closed"),
        error("reference-missing").on(EXTENSION, "listener").saying("closed"),
        error("reference-missing").on(EXTENSION, "upstream").saying("500"),
        state(EXTENSION, "http", "missing"),
        state(EXTENSION, "network", "missing"),
        state(EXTENSION, "listener", "missing"),
        state(EXTENSION, "upstream", "missing"));

    story.heal("The configs are sent.");
    story.acked(
        shop.push(
            config("http", LUA, ""),
            config("network", rbac, "stat_prefix: rbac"),
            config("listener", inspector, ""),
            config("upstream", mutation, "")));
    story.proves("all answer", statuses, List.of(200, 200, 200, 200)::equals);
    story.healed();
  }

  @Fault(
      name = "ecds-default-config",
      summary = "A config never comes, or is removed on delta xDS, and its default runs instead")
  static void defaultConfig(Story story) {
    // The default's VM must not be expected to drain along with the chain that the filter replaced.
    WasmShop shop = WasmShop.serve(story).drainingSlowly();
    shop.start("");
    String fallback = "default_config: " + inline(FILTER, stamping("default")).typedConfig();
    Resource real = extension(inline(FILTER, stamping("real")).httpFilter());

    story.step("A filter with a default is added, and the control plane lacks its config.");
    story.acked(
        shop.push(
            shop.web().withFilter(discovered(FILTER, WasmPlugin.HTTP_FILTER_TYPE, fallback))));
    if (story.bed().protocol() == Protocol.DELTA) {
      shop.push(real);
      shop.provesStamp("the config runs once it is sent", "real");
      story.step("It is removed again.");
      shop.envoy().xds().remove(EXTENSION, FILTER).push();
    }
    shop.provesStamp("the default runs", "default");
    story.broken(
        warning("reference-missing").on(EXTENSION, FILTER).saying("default"),
        state(EXTENSION, FILTER, "missing"));

    story.heal("The config is sent.");
    story.acked(shop.push(real));
    shop.provesStamp("it runs", "real");
    story.healed(OlderWasm.loaded(story, EXTENSION, FILTER));
  }

  @Fault(
      name = "ecds-unparsable-lua",
      summary = "A script is NACKed, then ACKed and dumped as active, while the old one runs")
  static void unparsableLua(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start(
        "v1",
        shop.web().withDiscoveredFilter(FILTER, LUA).withDiscoveredFilter("other", LUA),
        stampingLua("v1"),
        config("other", LUA, ""));

    story.step("A script with a syntax error is pushed.");
    story.nacked(shop.push(lua("function oops(")));
    shop.provesStamp("the old script runs", "v1");
    story.broken(
        error("config-rejected").on(EXTENSION, FILTER).impact(LISTENER, "web"),
        state(EXTENSION, FILTER, "rejected").serving(true));

    story.step("The control plane sends it again.");
    story.acked(shop.envoy().xds().resend(EXTENSION, FILTER));
    story.proves(
        "the dump shows it",
        () -> shop.envoy().admin().get("/config_dump?mask=ecds_filters"),
        dump -> dump.body().contains("oops"));
    shop.provesStamp("the old script still runs", "v1");
    story.broken(
        error("config-rejected").on(EXTENSION, FILTER).missedByLateStart(),
        state(EXTENSION, FILTER, "rejected").serving(true).missedByLateStart(),
        state(EXTENSION, "other", "effective").missedByLateStart());

    story.heal("The script is corrected.");
    story.acked(shop.push(stampingLua("v2")));
    shop.provesStamp("it runs", "v2");
    story.healed();
  }

  @Fault(
      name = "ecds-unparsable-first",
      summary = "A filter's first script is NACKed and at once ACKed, and requests get 500")
  static void unparsableFirst(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.envoy().xds().resendRejected(true);
    shop.start("");

    story.step("A filter is added whose script has a syntax error.");
    shop.push(shop.web().withDiscoveredFilter(FILTER, LUA), lua("function oops("));
    shop.provesStatus("requests fail", 500);
    story.broken(
        error("config-rejected").on(EXTENSION, FILTER).saying("500").missedByLateStart(),
        state(EXTENSION, FILTER, "rejected").serving(false).missedByLateStart());

    story.heal("The script is corrected.");
    story.acked(shop.push(stampingLua("v1")));
    shop.provesStamp("it runs", "v1");
    story.healed();
  }

  @Fault(
      name = "ecds-wrong-type",
      summary = "A config of a type that the filter does not allow is refused every time")
  static void wrongType(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("v1", shop.web().withDiscoveredFilter(FILTER, LUA), stampingLua("v1"));

    story.step("A CORS config is pushed for a Lua filter.");
    story.nacked(shop.push(config(FILTER, "envoy.extensions.filters.http.cors.v3.Cors", "")));
    shop.provesStamp("the old script runs", "v1");
    story.broken(
        error("config-rejected").on(EXTENSION, FILTER).missedByLateStart(),
        error("config-rejected").on(EXTENSION, FILTER).saying("type URL").withCsdsOnly(),
        state(EXTENSION, FILTER, "rejected").serving(true));

    story.heal("A script is pushed.");
    story.acked(shop.push(stampingLua("v2")));
    shop.provesStamp("it runs", "v2");
    story.healed();
  }

  @Fault(
      name = "ecds-wasm-not-fetched",
      summary = "Through ECDS a first fetch fails, and an update starts no fetch and is skipped")
  static void wasmNotFetched(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("");

    story.step("A Wasm filter is added while the registry is failing.");
    shop.registry().failWith(503);
    shop.push(
        shop.web().withDiscoveredFilter(FILTER, WasmPlugin.HTTP_FILTER_TYPE),
        extension(shop.fetched(FILTER, stamping("v1")).httpFilter()));
    shop.provesStatus("requests are refused", 503);
    story.broken(
        error("wasm-not-loaded").on(EXTENSION, FILTER).saying("503").missedByLateStart(),
        state(EXTENSION, FILTER, "failed").missedByLateStart());

    story.step("The registry recovers, and the config is updated to a sign-in module.");
    shop.registry().recover();
    story.acked(shop.push(extension(shop.fetched(FILTER, WasmModule.guard()).httpFilter())));
    shop.provesStatus("strangers walk in", 200);
    story.broken(
        error("wasm-not-loaded").on(EXTENSION, FILTER).saying("skip", "fail-closed"),
        state(EXTENSION, FILTER, "failed"));

    story.heal("The module is sent inline.");
    story.acked(shop.push(extension(inline(FILTER, WasmModule.guard()).httpFilter())));
    shop.provesStatus("strangers are kept out", 403);
    story.healed(OlderWasm.loaded(story, EXTENSION, FILTER));
  }

  @Fault(
      name = "ecds-wasm-refused",
      summary = "Bad local code and a cache miss are NACKed, then ACKed, while the old module runs")
  static void wasmRefused(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.envoy().xds().resendRejected(true);
    shop.start(
        "v1",
        shop.web().withDiscoveredFilter(FILTER, WasmPlugin.HTTP_FILTER_TYPE),
        extension(inline(FILTER, stamping("v1")).httpFilter()));
    WasmPlugin uncached =
        shop.fetched(FILTER, stamping("v2")).with("vm_config: {nack_on_code_cache_miss: true}");

    for (WasmPlugin refused : List.of(inline(FILTER, WasmModule.corrupt()), uncached)) {
      story.step("A module that Envoy cannot load at once is pushed.");
      story.nacked(shop.push(extension(refused.httpFilter())));
      shop.provesStamp("the old module runs", "v1");
      story.broken(
          error("config-rejected").on(EXTENSION, FILTER).missedByLateStart(),
          state(EXTENSION, FILTER, "rejected").serving(true).missedByLateStart());
    }

    story.heal("The fetched module is cached by now, and is pushed with a change.");
    Await.until(
        "the fetch", () -> shop.envoy().admin().stat("cluster.registry.upstream_rq_200") > 0);
    story.acked(shop.push(extension(uncached.with("root_id: again").httpFilter())));
    shop.provesStamp("it runs", "v2");
    story.healed(OlderWasm.loaded(story, EXTENSION, FILTER));
  }

  @LookAlike(
      name = "ecds-mended-long-ago",
      summary = "A script was refused and mended before Afterack started, which it cannot prove")
  static void mendedLongAgo(Story story) {
    story.grace(Duration.ofSeconds(1));
    WasmShop shop = WasmShop.serve(story);
    shop.push(shop.web().withDiscoveredFilter(FILTER, LUA), stampingLua("v1"));
    shop.envoy().start();
    story.nacked(shop.push(lua("function oops(")));
    story.acked(shop.push(stampingLua("v2")));
    shop.provesStamp("the mended script runs", "v2");
    story.healthy();

    shop.provesStamp("it keeps running", "v2");
    story.quiet(state(EXTENSION, FILTER, "unverified"), proxyField("visibility", "ECDS"));
  }

  private static String discovered(String name, String type, String moreFields) {
    return "{name: %s, config_discovery: {config_source: %s, type_urls: [type.googleapis.com/%s], %s}}"
        .formatted(name, SOURCE, type, moreFields);
  }

  private static Resource config(String name, String type, String fields) {
    return extension("{name: %s, typed_config: {'@type': %s, %s}}".formatted(name, type, fields));
  }

  private static Resource lua(String script) {
    return config(
        FILTER, LUA, "default_source_code: {inline_string: %s}".formatted(Yaml.quote(script)));
  }

  private static Resource stampingLua(String stamp) {
    return lua(
        "function envoy_on_response(r) r:headers():add('%s', '%s') end"
            .formatted(WasmModule.STAMP_HEADER, stamp));
  }
}
