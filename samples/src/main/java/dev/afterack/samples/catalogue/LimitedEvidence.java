package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.WasmModule;
import dev.afterack.samples.testbed.WasmPlugin;

/** Envoys that hide stats or pages: Afterack does what the rest allows, and says what it lacks. */
final class LimitedEvidence {

  private static final String NO_STATS = "reject_all: true";

  private LimitedEvidence() {}

  @Fault(
      name = "mesh-stats-key-mismatch",
      summary = "A certificate has the wrong key, and the stats matcher hides every SDS counter")
  static void keyMismatchUnderMeshStats(Story story) {
    Envoy envoy = story.envoy();
    envoy.bootstrap().meshStats();
    Certificate ca = Certificate.authority("Shop CA");
    Certificate old = ca.issue("shop.test");
    Certificate renewed = ca.issue("shop.test");
    Client client = startWithTls(story, old);

    story.step("A rotation pairs the new certificate with the old key, and is retried.");
    story.nacked(envoy.xds().push(secret("shop-cert", renewed.withKeyOf(old))));
    story.acked(envoy.xds().resend(SECRET));
    story.proves(
        "clients get the old certificate",
        () -> client.get("/"),
        reply -> reply.serial().equals(old.serial()));
    story.broken(
        error("secret-not-loaded").on(SECRET, "shop-cert"),
        proxyField("visibility", "stats_matcher"));

    story.heal("The new certificate is sent with its own key.");
    story.acked(envoy.xds().push(secret("shop-cert", renewed)));
    story.proves(
        "clients get the new one",
        () -> client.get("/"),
        reply -> reply.serial().equals(renewed.serial()));
    story.healed();
  }

  @Fault(
      name = "mesh-stats-rejected-routes",
      summary = "A route table is refused, and the stats matcher hides every RDS counter")
  static void rejectedRoutesUnderMeshStats(Story story) {
    Envoy envoy = story.envoy();
    envoy.bootstrap().meshStats();
    Backend app = story.serveShop();
    Client client = start(story, app);

    story.step("A route that closes /admin has a bad regex.");
    story.nacked(envoy.xds().push(closing("/admin(")));
    story.proves("/admin stays open", () -> client.get("/admin"), reply -> reply.isFrom(app));
    story.broken(
        error("config-rejected").on(ROUTE, "routes").withCsdsOnly(),
        proxyField("visibility", "update_rejected").withoutCsdsOnly());

    story.heal("The regex is corrected.");
    story.acked(envoy.xds().push(closing("/admin.*")));
    story.proves("/admin is closed", () -> client.get("/admin"), reply -> reply.status() == 403);
    story.healed();
  }

  @Fault(
      name = "no-stats-missing-cluster",
      summary = "A route names a cluster that does not exist, on an Envoy that keeps no stats")
  static void missingClusterWithoutStats(Story story) {
    Envoy envoy = story.envoy();
    envoy.bootstrap().statsMatcher(NO_STATS);
    Backend app = story.serveShop();
    Client client = start(story, app);

    story.step("The route is pointed at a misspelt cluster.");
    story.acked(envoy.xds().push(routesTo("routes", "ap")));
    story.proves("requests fail", () -> client.get("/"), reply -> reply.status() == 503);
    story.broken(error("reference-missing").on(CLUSTER, "ap"), state(CLUSTER, "ap", "missing"));

    story.heal("The name is corrected.");
    story.acked(envoy.xds().push(routesTo("routes", "app")));
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @LookAlike(
      name = "no-stats-working-wasm",
      summary = "A Wasm filter works, on an Envoy that keeps no count of its VMs")
  static void wasmWithoutStats(Story story) {
    OlderWasm.startRuntimeEarly(story);
    Envoy envoy = story.envoy();
    envoy.bootstrap().statsMatcher(NO_STATS);
    Client client = start(story, story.serveShop());

    story.step("A sign-in filter is rolled out.");
    story.acked(
        envoy
            .xds()
            .push(
                envoy
                    .listener("web", "routes")
                    .withFilter(WasmPlugin.inline("sign-in", WasmModule.guard()).httpFilter())));
    story.provesEachTime(
        "strangers are kept out", 5, () -> client.get("/"), reply -> reply.status() == 403);
    story.quiet(
        state(LISTENER, "web", "unverified"),
        state(ROUTE, "routes", "effective"),
        proxyField("visibility", "wasm."));
  }

  @LookAlike(
      name = "certs-page-refused",
      summary = "A certificate is served, on an Envoy whose allow_paths leaves out /certs")
  static void certsPageRefused(Story story) {
    story.needsEnvoy(39, "1.36 has no allow_paths");
    story
        .envoy()
        .bootstrap()
        .allowPaths(
            "[{prefix: /config_dump}, {prefix: /stats}, {prefix: /clusters}, {exact: /ready}, {exact: /server_info}]");
    Certificate certificate = Certificate.authority("Shop CA").issue("shop.test");
    Client client = startWithTls(story, certificate);

    story.proves(
        "clients still get it",
        () -> client.get("/"),
        reply -> reply.serial().equals(certificate.serial()));
    story.quiet(state(SECRET, "shop-cert", "unverified"), proxyField("visibility", "/certs"));
  }

  private static Resource closing(String regex) {
    return routes(
        "routes",
        """
        - {match: {safe_regex: {regex: "%s"}}, direct_response: {status: 403}}
        - {match: {prefix: /}, route: {cluster: app}}"""
            .formatted(regex));
  }

  private static Client start(Story story, Backend app) {
    Client client = story.envoy().start().client("web");
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healthy();
    return client;
  }

  private static Client startWithTls(Story story, Certificate certificate) {
    Envoy envoy = story.envoy();
    story.serveShop();
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls("shop-cert"), secret("shop-cert", certificate));
    Client client = envoy.start().client("web").tls("shop.test");
    story.proves(
        "web serves its certificate",
        () -> client.get("/"),
        reply -> reply.serial().equals(certificate.serial()));
    story.healthy();
    return client;
  }
}
