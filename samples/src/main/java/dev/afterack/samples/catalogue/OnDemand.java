package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.ResourceType.VIRTUAL_HOST;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import java.util.concurrent.CompletableFuture;

/** What Envoy fetches only when a request needs it. It does that over delta xDS alone. */
final class OnDemand {
  private static final String DELTA = "dynamic_resources: {ads_config: {api_type: DELTA_GRPC}}";

  private OnDemand() {}

  @LookAlike(
      name = "clusters-on-demand",
      summary =
          "A route names a cluster that Envoy has not fetched, since no request needed it yet")
  static void clusters(Story story) {
    Envoy envoy = story.envoy();
    envoy.bootstrap().amend(DELTA);
    Backend app = story.serveShop();
    envoy.xds().push(lazy(envoy, "web", "routes", "odcds: {source: {ads: {}}, timeout: 60s}"));
    Shop.start(story, app);

    story.step("The table gains routes to two clusters that Envoy does not have.");
    Resource table =
        routes(
            "routes",
            """
            - {match: {prefix: /rare}, route: {cluster: rare}}
            - {match: {prefix: /never}, route: {cluster: never}}
            - {match: {prefix: /}, route: {cluster: app}}
            """);
    story.acked(envoy.xds().push(table));
    story.proves(
        "a request waits for its cluster", () -> fetchRare(story, app), reply -> reply.isFrom(app));
    story.quiet(state(ROUTE, "routes", "effective"));
  }

  /** Sends a request for the cluster "rare", which is delivered only once that is on its way. */
  private static Reply fetchRare(Story story, Backend app) {
    Envoy envoy = story.envoy();
    var reply = CompletableFuture.supplyAsync(() -> envoy.client("web").get("/rare"));
    Await.until(
        "the request to wait for its cluster",
        () -> reply.isDone() || envoy.admin().stat("http.web.downstream_rq_active") > 0);
    envoy.xds().push(staticCluster("rare", app.address()));
    return reply.join();
  }

  @LookAlike(
      name = "virtual-hosts-on-demand",
      summary = "A table's hosts come through VHDS: none at first, and then without a version")
  static void virtualHosts(Story story) {
    story.needsEnvoy(39, "1.36 refuses VHDS over ADS");
    Envoy envoy = story.envoy();
    envoy.bootstrap().amend(DELTA);
    Backend app = Shop.open(story);

    story.step("A second listener uses a table that has no virtual host of its own.");
    Resource table =
        Resource.of(
            ROUTE, "{name: lazy, vhds: {config_source: {ads: {}, initial_fetch_timeout: 1s}}}");
    Resource host =
        Resource.of(
            VIRTUAL_HOST,
            """
            name: lazy/shop.example
            domains: [shop.example]
            routes: [{match: {prefix: /}, route: {cluster: app}}]
            """);
    envoy.xds().push(lazy(envoy, "api", "lazy", ""), table, host);
    story.proves(
        "a request fetches its host",
        () -> envoy.client("api").get("/", "host: shop.example"),
        reply -> reply.isFrom(app));
    story.quiet(state(ROUTE, "lazy", "effective"), state(LISTENER, "api", "effective"));
  }

  private static HttpListener lazy(Envoy envoy, String listener, String table, String settings) {
    return envoy
        .listener(listener, table)
        .withFilter(
            "{name: lazy, typed_config: {'@type': envoy.extensions.filters.http.on_demand.v3.OnDemand, %s}}"
                .formatted(settings));
  }
}
