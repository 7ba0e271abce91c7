package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Endpoints.provesRefused;
import static dev.afterack.samples.catalogue.Endpoints.provesServed;
import static dev.afterack.samples.catalogue.Endpoints.start;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routes;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Xds;
import java.time.Duration;
import java.util.List;

/** Subsets without endpoints, while every host is healthy. */
final class Subsets {
  private static final String BY_VERSION =
      "lb_subset_config: {subset_selectors: [{keys: [version]}]}";

  private Subsets() {}

  @Fault(
      name = "subset-matches-nothing",
      summary = "A weighted cluster asks for a subset that no endpoint is in")
  static void matchesNothing(Story story) {
    Backend app = story.serveShop();
    Xds xds = story.envoy().xds();
    String split =
        "[{match: {prefix: /}, route: {%s, weighted_clusters: {clusters: [{name: app, weight: 1, %s}]}}}]";
    xds.push(
        cluster("app").with("lb_subset_config: {subset_selectors: [{keys: [stage, version]}]}"),
        assignment("app", zone("a", app, "stage: prod, version: v1")),
        routes("routes", split.formatted(match("stage: prod, version: v0"), match("version: v1"))));
    start(story, app);

    story.step("Traffic is shifted to a version that is not deployed.");
    story.acked(
        xds.push(routes("routes", split.formatted(match("stage: prod"), match("version: v2")))));
    provesRefused(story);
    story.broken(
        error("subset-empty").on(ROUTE, "routes").saying("v2", "503").related(CLUSTER, "app"));

    story.heal("It is deployed.");
    story.acked(xds.push(assignment("app", zone("a", app, "stage: prod, version: v2"))));
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "tcp-subset-emptied",
      summary = "An endpoint is relabelled, and a TCP proxy's subset is left empty")
  static void tcpSubsetEmptied(Story story) {
    Backend app = story.bed().backend("app");
    Envoy envoy = story.envoy();
    String proxy =
        """
        filters:
        - name: tcp
          typed_config: {"@type": envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy, stat_prefix: tcp, cluster: app, %s}
        """;
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withChain(proxy.formatted(match("version: v1"))),
            cluster("app").with(BY_VERSION),
            assignment("app", zone("a", app, "version: v1")));
    start(story, app);

    story.step("The only endpoint gets another label.");
    story.acked(envoy.xds().push(assignment("app", zone("a", app, "version: v2"))));
    story.proves("connections are closed", () -> envoy.client("web").get("/"), Reply::failed);
    story.broken(
        error("subset-empty").on(LISTENER, "web").saying("v1", "closed").related(CLUSTER, "app"));

    story.heal("The label is restored.");
    story.acked(envoy.xds().push(assignment("app", zone("a", app, "version: v1"))));
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "duplicate-endpoint",
      summary = "One address is listed twice, and Envoy drops the second entry with its subset")
  static void duplicateEndpoint(Story story) {
    Backend app = story.serveShop();
    Backend beta = story.bed().backend("beta");
    Xds xds = story.envoy().xds();
    Resource apart =
        assignment("app", zone("b", app, "version: v1"), zone("a", beta, "version: v2"));
    xds.push(
        cluster("app").with(BY_VERSION),
        apart,
        routes(
            "routes",
            "[%s, %s]"
                .formatted(
                    route("/beta", "app", "version: v2"), route("/", "app", "version: v1"))));
    start(story, app);
    Client client = story.envoy().client("web");

    story.step("Both versions are to be served from one address.");
    story.acked(
        xds.push(assignment("app", zone("b", app, "version: v1"), zone("a", app, "version: v2"))));
    story.proves(
        "the second version fails", () -> client.get("/beta"), reply -> reply.status() == 503);
    provesServed(story, app);
    story.broken(
        error("subset-empty").on(ROUTE, "routes").saying("v2"),
        warning("endpoints-deduplicated")
            .on(ENDPOINTS, "app")
            .saying(app.address().toString())
            .withCsdsOnly(),
        state(ENDPOINTS, "app", "effective"));

    story.heal("Each gets its own address again.");
    story.acked(xds.push(apart));
    story.proves(
        "the second version answers", () -> client.get("/beta"), reply -> reply.isFrom(beta));
    story.healed();
  }

  @LookAlike(
      name = "subset-fallbacks",
      summary = "Criteria that match no endpoint as written, and each find one by a fallback")
  static void fallbacks(Story story) {
    story.grace(Duration.ofSeconds(2));
    Backend app = story.serveShop();
    Xds xds = story.envoy().xds();
    String selectors = "subset_selectors: [{keys: [version]}]";
    List<Way> ways =
        List.of(
            new Way("any", selectors + ", fallback_policy: ANY_ENDPOINT", "version: v9"),
            new Way(
                "default",
                selectors + ", fallback_policy: DEFAULT_SUBSET, default_subset: {stage: prod}",
                "version: v9"),
            new Way(
                "panic",
                selectors
                    + ", fallback_policy: DEFAULT_SUBSET, default_subset: {stage: dev}, panic_mode_any: true",
                "version: v9"),
            new Way(
                "own",
                "subset_selectors: [{keys: [version], fallback_policy: ANY_ENDPOINT}]",
                "version: v9"),
            new Way(
                "keys",
                "subset_selectors: [{keys: [stage]}, {keys: [stage, version], fallback_policy: KEYS_SUBSET, fallback_keys_subset: [stage]}]",
                "stage: prod, version: v9"),
            new Way("list", "subset_selectors: [{keys: [tags]}], list_as_any: true", "tags: b"),
            new Way(
                "variants",
                selectors + ", metadata_fallback_policy: FALLBACK_LIST",
                "fallback_list: [{version: v9}, {version: v1}]"),
            new Way("ignored", "fallback_policy: NO_FALLBACK", "version: v9"));
    start(story, app);

    story.step("Routes are added whose criteria need each kind of fallback.");
    for (Way way : ways) {
      xds.put(
          cluster(way.name).with("lb_subset_config: {" + way.config + "}"),
          assignment(way.name, zone("a", app, "stage: prod, version: v1, tags: [a, b]")));
    }
    story.acked(xds.push());
    story.acked(
        xds.push(
            routes(
                "routes",
                ways.stream()
                    .map(way -> route("/" + way.name, way.name, way.criteria))
                    .toList()
                    .toString())));
    for (Way way : ways) {
      story.proves(
          "/" + way.name + " answers",
          () -> story.envoy().client("web").get("/" + way.name),
          reply -> reply.isFrom(app));
    }
    story.quiet();
  }

  private record Way(String name, String config, String criteria) {}

  private static String match(String criteria) {
    return "metadata_match: {filter_metadata: {envoy.lb: {" + criteria + "}}}";
  }

  private static String route(String prefix, String cluster, String criteria) {
    return "{match: {prefix: %s}, route: {cluster: %s, %s}}"
        .formatted(prefix, cluster, match(criteria));
  }

  private static String zone(String zone, Backend host, String labels) {
    return "{locality: {zone: %s}, lb_endpoints: [{endpoint: {address: %s}, metadata: {filter_metadata: {envoy.lb: {%s}}}}]}"
        .formatted(zone, host.address().yaml(), labels);
  }

  private static Resource assignment(String name, String... zones) {
    return endpoints(name).with("endpoints: " + List.of(zones));
  }
}
