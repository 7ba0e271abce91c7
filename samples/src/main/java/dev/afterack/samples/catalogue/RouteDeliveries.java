package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.ResourceType.SCOPED_ROUTE;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.routesTo;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;

/** Route tables that do not reach a listener. */
final class RouteDeliveries {
  private static final String IMPATIENT = "rds: {config_source: {initial_fetch_timeout: 1s}}";
  private static final String RESPELLED =
      "rds: {config_source: {resource_api_version: null, initial_fetch_timeout: 1s}}";

  private RouteDeliveries() {}

  @Fault(
      name = "routes-never-delivered",
      summary = "A listener goes active without its route table, and answers 404")
  static void neverDelivered(Story story) {
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();

    story.step("The listener moves to a table that the control plane does not have.");
    story.acked(envoy.xds().push(envoy.listener("web", "next").withManager(IMPATIENT)));
    Shop.provesStatus(story, "web", "/", 404);
    story.broken(
        error("reference-missing").on(ROUTE, "next").related(LISTENER, "web").saying("404"),
        state(ROUTE, "next", "missing"));

    story.heal("The table is sent.");
    story.acked(envoy.xds().push(routesTo("next", "app")));
    Shop.provesItAnswers(story, app);
    story.healed();
  }

  @Fault(
      name = "route-source-respelled",
      summary = "A harmless-looking edit of the config source leaves a listener without routes")
  static void sourceRespelled(Story story) {
    Envoy envoy = Shop.drainingSlowly(story);
    Backend app = Shop.open(story);

    story.step("An update drops resource_api_version. The old chain keeps the table in the dump.");
    story.acked(envoy.xds().push(envoy.listener("web", "routes").withManager(RESPELLED)));
    Shop.provesStatus(story, "web", "/", 404);
    story.broken(
        error("reference-missing").on(ROUTE, "routes").related(LISTENER, "web"),
        state(ROUTE, "routes", "missing"));

    story.heal("The source is spelled as before, so the listener shares the old subscription.");
    story.acked(envoy.xds().push(envoy.listener("web", "routes")));
    Shop.provesItAnswers(story, app);
    story.healed();
  }

  @Fault(
      name = "routes-missing-for-one-listener",
      summary = "A route table works on one listener, and is missing for another")
  static void missingForOneListener(Story story) {
    Shop.open(story);
    Envoy envoy = story.envoy();

    story.step("A second listener asks for the same table, without resource_api_version.");
    story.acked(envoy.xds().push(envoy.listener("api", "routes").withManager(RESPELLED)));
    Shop.provesStatus(story, "api", "/", 404);
    Shop.provesStatus(story, "web", "/", 200);
    story.broken(
        error("reference-missing").on(LISTENER, "api").related(ROUTE, "routes"),
        state(LISTENER, "api", "failed"),
        state(LISTENER, "web", "effective"),
        state(ROUTE, "routes", "effective"));

    story.heal("The table is sent again.");
    story.acked(envoy.xds().resend(ROUTE, "routes"));
    Shop.provesStatus(story, "api", "/", 200);
    story.healed();
  }

  @LookAlike(
      name = "routes-shared-subscription",
      summary = "Listeners share one subscription, whose stats carry only the first one's prefix")
  static void sharedSubscription(Story story) {
    Shop.open(story);
    Envoy envoy = story.envoy();

    story.step("Two more listeners use the table, one with another timeout, and the first goes.");
    story.acked(
        envoy
            .xds()
            .push(
                envoy.listener("api", "routes"),
                envoy.listener("admin", "routes").withManager(IMPATIENT)));
    Shop.provesStatus(story, "api", "/", 200);
    story.acked(envoy.xds().remove(LISTENER, "web").push());
    Shop.provesStatus(story, "admin", "/", 200);
    story.quiet(state(LISTENER, "api", "effective"), state(LISTENER, "admin", "effective"));
  }

  @Fault(
      name = "route-nack-ends-warming",
      summary = "A NACK of one route table puts a listener live that still waits for another")
  static void nackEndsWarming(Story story) {
    Envoy envoy = story.envoy();
    envoy.xds().put(envoy.listener("api", "other"), routesTo("other", "app"));
    Backend app = Shop.open(story);

    story.step("Listener web waits for a new table, and meanwhile api's table is refused.");
    String forever = "rds: {config_source: {initial_fetch_timeout: 0s}}";
    story.acked(envoy.xds().push(envoy.listener("web", "next").withManager(forever)));
    Shop.provesItAnswers(story, app);
    String badRegex = "[{match: {safe_regex: {regex: '('}}, route: {cluster: app}}]";
    story.nacked(envoy.xds().push(routes("other", badRegex)));
    Shop.provesStatus(story, "web", "/", 404);
    story.broken(
        error("reference-missing").on(ROUTE, "next").related(LISTENER, "web"),
        error("config-rejected").on(ROUTE, "other").withCsdsOnly(),
        warning("config-rejected").withoutCsdsOnly().missedByLateStart(),
        warning("config-rejected").withCsdsOnly().optional(),
        warning("stuck-warming").on(LISTENER, "web").optional());

    story.heal("Both tables are sent, and both are sound.");
    story.acked(envoy.xds().push(routesTo("other", "app"), routesTo("next", "app")));
    Shop.provesItAnswers(story, app);
    story.healed();
  }

  @Fault(name = "scope-without-routes", summary = "A route scope names a table that never comes")
  static void scopeWithoutRoutes(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.xds().push(scoped(envoy), scope("shop", "routes"));
    envoy.start();
    Client client = envoy.client("web");
    story.proves("its scope answers", () -> client.get("/", "tenant: shop"), r -> r.isFrom(app));
    story.healthy();

    story.step("Two scopes arrive without their tables. One of them loads on demand.");
    story.acked(
        envoy.xds().push(scope("blog", "posts"), scope("wiki", "pages").with("on_demand: true")));
    story.proves("blog gets 404", () -> client.get("/", "tenant: blog"), r -> r.status() == 404);
    story.broken(
        error("reference-missing")
            .on(ROUTE, "posts")
            .related(SCOPED_ROUTE, "blog")
            .impact(LISTENER, "web"));

    story.heal("The table is sent.");
    envoy.xds().push(routesTo("posts", "app"));
    story.proves("blog answers", () -> client.get("/", "tenant: blog"), r -> r.isFrom(app));
    story.healed();
  }

  private static HttpListener scoped(Envoy envoy) {
    return envoy
        .listener("web", "routes")
        .withManager(
            """
            rds: null
            scoped_routes:
              name: tenants
              scope_key_builder: {fragments: [{header_value_extractor: {name: tenant, index: 0}}]}
              rds_config_source: %1$s
              scoped_rds: {scoped_rds_config_source: %1$s}
            """
                .formatted(Resources.ADS));
  }

  private static Resource scope(String tenant, String table) {
    return Resource.of(
        SCOPED_ROUTE,
        "{name: %1$s, route_configuration_name: %2$s, key: {fragments: [{string_key: %1$s}]}}"
            .formatted(tenant, table));
  }
}
