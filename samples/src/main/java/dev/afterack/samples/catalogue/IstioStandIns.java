package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.EXTENSION;
import static dev.afterack.samples.testbed.Resources.extension;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;
import java.util.List;
import java.util.function.Supplier;

/** What the Istio agent sends in place of a Wasm plugin whose module it could not fetch. */
final class IstioStandIns {
  private static final String HTTP = "envoy.extensions.filters.http.rbac.v3.RBAC";
  private static final String NETWORK = "envoy.extensions.filters.network.rbac.v3.RBAC";

  private IstioStandIns() {}

  @Fault(
      name = "wasm-istio-stand-ins",
      summary = "Istio swaps plugins that it cannot fetch for allow-all and deny-all filters")
  static void standIns(Story story) {
    WasmShop shop = WasmShop.serve(story);
    shop.start("");
    Envoy envoy = shop.envoy();
    List<String> listeners = List.of("open", "closed", "tcp");
    Supplier<List<Integer>> statuses =
        () -> listeners.stream().map(name -> envoy.client(name).get("/").status()).toList();

    story.step("Three plugins are added, and each comes as the agent's stand-in.");
    story.acked(
        shop.push(
            envoy.listener("open", "routes").withDiscoveredFilter("stamp", HTTP),
            envoy.listener("closed", "routes").withDiscoveredFilter("auth", HTTP),
            envoy
                .listener("tcp", "routes")
                .withNetworkFilter(
                    "{name: guard, config_discovery: {config_source: %s, type_urls: [type.googleapis.com/%s]}}"
                        .formatted(Resources.ADS, NETWORK)),
            rbac("stamp", HTTP, "rules_stat_prefix: wasm-default-allow"),
            rbac("auth", HTTP, "rules: {}, rules_stat_prefix: wasm-default-deny"),
            rbac("guard", NETWORK, "rules: {}, stat_prefix: wasm-default-deny")));
    story.proves("they pass, answer 403 and close", statuses, List.of(200, 403, 0)::equals);
    story.broken(
        error("wasm-not-loaded").on(EXTENSION, "stamp").saying("skip the filter"),
        error("wasm-not-loaded").on(EXTENSION, "auth").saying("403"),
        error("wasm-not-loaded").on(EXTENSION, "guard").saying("closed"),
        state(EXTENSION, "auth", "failed"));

    story.heal("Filters that are no stand-ins take their places.");
    story.acked(
        shop.push(
            rbac("stamp", HTTP, "rules_stat_prefix: shop"),
            rbac("auth", HTTP, "rules_stat_prefix: shop"),
            rbac("guard", NETWORK, "stat_prefix: shop")));
    story.proves("all answer", statuses, List.of(200, 200, 200)::equals);
    story.healed();
  }

  private static Resource rbac(String name, String type, String fields) {
    return extension(
        "{name: %s, typed_config: {'@type': type.googleapis.com/%s, %s}}"
            .formatted(name, type, fields));
  }
}
