package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.routes;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Resource;

/** Routes that are valid and delivered, and do not do what they say. */
final class RouteEffects {
  private static final String DENY =
      "{'@type': envoy.extensions.filters.http.rbac.v3.RBACPerRoute, rbac: {rules: {}}}";
  private static final String RBAC = "{'@type': envoy.extensions.filters.http.rbac.v3.RBAC}";
  private static final String TO_APP = "{match: {prefix: /}, route: {cluster: app}}";

  private RouteEffects() {}

  @Fault(
      name = "override-names-no-filter",
      summary = "A deny rule on a route is keyed by a name that the filter does not have")
  static void namesNoFilter(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.xds().push(guarded(envoy, "web", "guard", RBAC));
    Shop.start(story, app);

    story.step("The table denies /admin, under the filter's type name and not its own.");
    story.acked(envoy.xds().push(denying("envoy.filters.http.rbac")));
    story.provesEachTime(
        "/admin stays open", 3, () -> envoy.client("web").get("/admin"), r -> r.isFrom(app));
    story.broken(
        warning("override-inert")
            .on(ROUTE, "routes")
            .related(LISTENER, "web")
            .saying("envoy.filters.http.rbac", "/admin"));

    story.heal("The override is keyed by the filter's name.");
    story.acked(envoy.xds().push(denying("guard")));
    Shop.provesStatus(story, "web", "/admin", 403);
    story.healed();
  }

  @Fault(
      name = "override-inert-on-one-listener",
      summary = "One shared table denies a path on one listener, and not on two others")
  static void inertOnOneListener(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.xds().push(guarded(envoy, "web", "guard", RBAC), denying("guard"));
    Shop.start(story, app);

    story.step("In two new listeners the filter has another name, or is of another kind.");
    String cors = "{'@type': envoy.extensions.filters.http.cors.v3.Cors}";
    story.acked(
        envoy
            .xds()
            .push(guarded(envoy, "api", "rbac", RBAC), guarded(envoy, "cdn", "guard", cors)));
    Shop.provesStatus(story, "web", "/admin", 403);
    Shop.provesStatus(story, "api", "/admin", 200);
    Shop.provesStatus(story, "cdn", "/admin", 200);
    story.broken(
        warning("override-inert").on(LISTENER, "api").related(ROUTE, "routes").saying("name"),
        warning("override-inert").on(LISTENER, "cdn").saying("RBACPerRoute"));

    story.heal("Both get the filter that the table expects.");
    story.acked(
        envoy
            .xds()
            .push(guarded(envoy, "api", "guard", RBAC), guarded(envoy, "cdn", "guard", RBAC)));
    Shop.provesStatus(story, "api", "/admin", 403);
    Shop.provesStatus(story, "cdn", "/admin", 403);
    story.healed();
  }

  @Fault(name = "route-behind-catch-all", summary = "A route for /v2 is added after the one for /")
  static void behindCatchAll(Story story) {
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();
    String v2 = "{match: {prefix: /v2}, direct_response: {status: 202}}";

    story.step("The new route goes to the end of the list.");
    story.acked(envoy.xds().push(routes("routes", "[" + TO_APP + ", " + v2 + "]")));
    story.provesEachTime(
        "/v2 goes the old way", 3, () -> envoy.client("web").get("/v2"), r -> r.isFrom(app));
    story.broken(warning("route-shadowed").on(ROUTE, "routes").saying("/v2"));

    story.heal("It is moved to the front.");
    story.acked(envoy.xds().push(routes("routes", "[" + v2 + ", " + TO_APP + "]")));
    Shop.provesStatus(story, "web", "/v2", 202);
    story.healed();
  }

  @LookAlike(
      name = "routes-odd-but-sound",
      summary = "A catch-all with a condition, a cluster from a header, and filters that are off")
  static void oddButSound(Story story) {
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();
    Client client = envoy.client("web");

    story.step("The table and the listener gain what only looks wrong.");
    HttpListener web =
        envoy
            .listener("web", "routes")
            .withFilter(
                """
                name: authz
                disabled: true
                typed_config:
                  "@type": envoy.extensions.filters.http.ext_authz.v3.ExtAuthz
                  http_service: {server_uri: {uri: "http://authz", cluster: not-yet, timeout: 1s}}
                """)
            .withManager("server_name: v2");
    Resource table =
        routes(
            "routes",
            """
            - match: {prefix: /, headers: [{name: x-cluster, present_match: true}]}
              route: {cluster_header: x-cluster}
            - match: {prefix: /v2}
              direct_response: {status: 202}
            - match: {prefix: /}
              route: {weighted_clusters: {clusters: [{name: app, weight: 1}, {name: next, weight: 0}]}}
              typed_per_filter_config:
                absent: {"@type": envoy.config.route.v3.FilterConfig, disabled: true}
            """);
    story.acked(envoy.xds().push(web, table));
    Shop.provesStatus(story, "web", "/v2", 202);
    story.proves("a header picks", () -> client.get("/v2", "x-cluster: app"), r -> r.isFrom(app));
    story.provesEachTime(
        "the shop answers",
        5,
        () -> client.get("/"),
        reply -> reply.isFrom(app) && reply.header("server").equals("v2"));
    story.quiet(state(ROUTE, "routes", "effective"), state(LISTENER, "web", "effective"));
  }

  private static HttpListener guarded(Envoy envoy, String listener, String filter, String config) {
    return envoy
        .listener(listener, "routes")
        .withFilter("{name: %s, typed_config: %s}".formatted(filter, config));
  }

  private static Resource denying(String filter) {
    return routes(
        "routes",
        "[{match: {prefix: /admin}, route: {cluster: app}, typed_per_filter_config: {%s: %s}}, %s]"
            .formatted(filter, DENY, TO_APP));
  }
}
