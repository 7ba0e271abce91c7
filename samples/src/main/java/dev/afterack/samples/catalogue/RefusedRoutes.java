package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Updates.answers;
import static dev.afterack.samples.catalogue.Updates.opened;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.routesTo;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.Resources;

/** Route tables that Envoy refuses. */
final class RefusedRoutes {
  private RefusedRoutes() {}

  @Fault(
      name = "route-rejected",
      summary = "A route table has a bad regex, and the control plane resends it without end")
  static void badRegex(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.xds().resendRejected(true);
    opened(story, app);

    story.step("A route that blocks some paths has an unclosed bracket.");
    story.nacked(envoy.xds().push(blocking("routes", "/(.*")));
    answers(story, "web", app);
    story.broken(
        error("config-rejected").on(ROUTE, "routes").impact(LISTENER, "web"),
        state(ROUTE, "routes", "rejected").serving(true),
        proxyField("sync", "nacked").withoutCsdsOnly());

    story.heal("The bracket is closed.");
    envoy.xds().push(blocking("routes", "/(.*)"));
    story.proves(
        "the paths are blocked",
        () -> envoy.client("web").get("/"),
        reply -> reply.status() == 403);
    story.healed();
  }

  @Fault(
      name = "route-rejected-at-first",
      summary = "A listener moves to a route table that is refused, and goes active without one")
  static void atFirstDelivery(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    opened(story, app);

    story.step("The listener's new table lists a domain twice.");
    Resource next = routesTo("next", "app");
    envoy.xds().push(next.with("/virtual_hosts/0", "domains: ['*', shop, shop]"));
    story.acked(envoy.xds().push(envoy.listener("web", "next")));
    story.proves(
        "requests get 404", () -> envoy.client("web").get("/"), reply -> reply.status() == 404);
    story.broken(
        error("config-rejected").on(ROUTE, "next").saying("404"),
        proxyField("sync", "nacked"),
        state(ROUTE, "next", "rejected").serving(false));

    story.heal("The duplicate is taken out.");
    story.acked(envoy.xds().push(next));
    answers(story, "web", app);
    story.healed();
  }

  @Fault(
      name = "route-rejected-among-several",
      summary = "One of two route tables is refused, and the counters accuse both")
  static void oneOfSeveral(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.xds().push(envoy.listener("api", "api-routes"), routesTo("api-routes", "app"));
    opened(story, app);

    story.step("The table of listener api gets a bad regex.");
    story.nacked(envoy.xds().push(blocking("api-routes", "/(.*")));
    answers(story, "api", app);
    // The counters clear the other table only if Envoy happened to take it first.
    story.broken(
        error("config-rejected").on(ROUTE, "api-routes").withCsdsOnly(),
        state(ROUTE, "routes", "effective").withCsdsOnly(),
        error("config-rejected").on(ROUTE, "api-routes").withoutCsdsOnly().optional(),
        warning("config-rejected").withoutCsdsOnly().optional(),
        proxyField("sync", "nacked"));

    story.heal("That table alone is corrected.");
    story.acked(envoy.xds().push(blocking("api-routes", "/(.*)")));
    story.proves(
        "the paths are blocked",
        () -> envoy.client("api").get("/"),
        reply -> reply.status() == 403);
    story.healed(state(ROUTE, "routes", "effective"));
  }

  @Fault(name = "scope-rejected", summary = "A new route scope has the key of another")
  static void scopeKeyTaken(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    HttpListener scoped =
        envoy
            .listener("web", "routes")
            .withManager(
                """
                rds: null
                scoped_routes:
                  name: tenants
                  scope_key_builder: {fragments: [{header_value_extractor: {name: x-tenant, index: 0}}]}
                  rds_config_source: %1$s
                  scoped_rds: {scoped_rds_config_source: %1$s}
                """
                    .formatted(Resources.ADS));
    envoy.xds().push(scoped, scope("first", "a"));
    Client client = envoy.start().client("web");
    story.proves(
        "tenant a is served", () -> client.get("/", "x-tenant: a"), reply -> reply.isFrom(app));
    story.healthy();

    story.step("A scope for tenant b is copied from tenant a's, key and all.");
    story.nacked(envoy.xds().push(scope("second", "a")));
    story.proves(
        "tenant b gets 404", () -> client.get("/", "x-tenant: b"), reply -> reply.status() == 404);
    story.broken(
        warning("config-rejected").saying("route scope").withoutCsdsOnly().missedByLateStart(),
        error("config-rejected").on(ResourceType.SCOPED_ROUTE, "second").withCsdsOnly());

    story.heal("The key is corrected.");
    story.acked(envoy.xds().push(scope("second", "b")));
    story.proves(
        "tenant b is served", () -> client.get("/", "x-tenant: b"), reply -> reply.isFrom(app));
    story.healed();
  }

  private static Resource scope(String name, String tenant) {
    return Resource.of(
        ResourceType.SCOPED_ROUTE,
        "{name: %s, route_configuration_name: routes, key: {fragments: [{string_key: %s}]}}"
            .formatted(name, tenant));
  }

  private static Resource blocking(String table, String regex) {
    return routes(
        table,
        "[{match: {safe_regex: {regex: '%s'}}, direct_response: {status: 403}}]".formatted(regex));
  }
}
