package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.routesTo;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Xds;
import java.time.Duration;

/** Clusters that have nowhere to send their traffic. */
final class Endpoints {
  static final String QUICK_TIMEOUT =
      "eds_cluster_config: {eds_config: {initial_fetch_timeout: 1s}}";
  static final String HEALTH_CHECK =
      """
      health_checks:
      - {timeout: 300s, interval: 0.2s, no_traffic_interval: 0.2s, unhealthy_threshold: 1,
         healthy_threshold: 1, http_health_check: {path: /health}}
      """;

  private static final String NO_PANIC = "common_lb_config: {healthy_panic_threshold: {value: 0}}";
  private static final Duration PAUSE = Duration.ofMillis(100);

  private Endpoints() {}

  @Fault(
      name = "assignment-never-sent",
      summary = "A cluster is ACKed, and its endpoints never come")
  static void neverSent(Story story) {
    Backend app = start(story, story.serveShop());
    Xds xds = story.envoy().xds();

    story.step("A new cluster gets no assignment, and takes over the route.");
    story.acked(xds.push(cluster("next").with(QUICK_TIMEOUT)));
    story.acked(xds.push(routesTo("routes", "next")));
    provesRefused(story);
    story.broken(error("reference-missing").on(ENDPOINTS, "next").related(CLUSTER, "next"));

    story.heal("The assignment is sent.");
    story.acked(xds.push(endpoints("next", app.address())));
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "service-name-changed",
      summary = "A cluster's EDS name changes; it loses its hosts, and its gauge does not say so")
  static void serviceNameChanged(Story story) {
    Backend app = start(story, story.serveShop());
    Envoy envoy = story.envoy();

    story.step("The cluster asks for endpoints under a name that the control plane does not know.");
    story.acked(
        envoy
            .xds()
            .push(
                cluster("app")
                    .with(QUICK_TIMEOUT)
                    .with("eds_cluster_config: {service_name: app-v2}")));
    provesRefused(story);
    story.broken(
        error("no-healthy-endpoints")
            .on(CLUSTER, "app")
            .related(ENDPOINTS, "app-v2")
            .withoutCsdsOnly(),
        error("no-healthy-endpoints").on(CLUSTER, "app").optional(),
        error("reference-missing").on(ENDPOINTS, "app-v2").withCsdsOnly());

    story.heal("Endpoints are published under the new name.");
    story.acked(envoy.xds().push(endpoints("app-v2", app.address())));
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "empty-canary",
      summary = "A share of the traffic goes to a cluster without endpoints")
  static void emptyCanary(Story story) {
    Backend app = story.serveShop();
    Xds xds = story.envoy().xds();
    String split =
        "[{match: {prefix: /}, route: {weighted_clusters: {clusters: [{name: app, weight: 50}, {name: canary, weight: %d}]}}}]";
    xds.push(cluster("canary"), endpoints("canary"), routes("routes", split.formatted(0)));
    start(story, app);

    story.step("The empty canary, harmless at weight 0, is given half of the traffic.");
    story.acked(xds.push(routes("routes", split.formatted(50))));
    provesRefused(story);
    story.broken(
        error("no-healthy-endpoints").on(CLUSTER, "canary").saying("503").related(ROUTE, "routes"),
        state(CLUSTER, "canary", "failed"),
        state(CLUSTER, "app", "effective"));

    story.heal("The canary gets an endpoint.");
    story.acked(xds.push(endpoints("canary", app.address())));
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "dead-endpoint",
      summary = "One of two endpoints refuses connections, and Envoy counts it healthy")
  static void deadEndpoint(Story story) {
    Backend app = story.serveShop();
    Backend twin = story.bed().backend("app");
    story.envoy().xds().push(endpoints("app", app.address(), twin.address()));
    start(story, app);

    story.step("One backend dies. There are no health checks.");
    twin.stop();
    story.keepSending(PAUSE, () -> story.envoy().client("web").get("/"));
    provesRefused(story);
    story.broken(
        warning("endpoints-unreachable")
            .on(CLUSTER, "app")
            .saying("1 of 2", twin.address().toString()));

    story.heal("It comes back.");
    twin.start();
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "all-hosts-fail-checks",
      summary = "Every host fails its health check, with panic routing and then without")
  static void allHostsFailChecks(Story story) {
    Backend app = story.serveShop();
    Backend monitor = story.bed().backend("monitor");
    Xds xds = story.envoy().xds();
    xds.push(
        cluster("app").with(HEALTH_CHECK),
        endpoints("app", app.address())
            .with(
                "/endpoints/0/lb_endpoints/0/endpoint",
                "health_check_config: {port_value: %d}".formatted(monitor.address().port())));
    start(story, app);

    story.step("The health endpoint starts to fail, while the shop itself works.");
    monitor.failWith(503);
    story.proves(
        "only panic routing serves",
        () -> story.envoy().client("web").get("/"),
        reply ->
            reply.isFrom(app) && story.envoy().admin().stat("cluster.app.lb_healthy_panic") > 0);
    story.broken(
        warning("no-healthy-endpoints").on(CLUSTER, "app").saying("health checks", "panic"));

    story.step("Panic routing is turned off.");
    story.acked(xds.push(cluster("app").with(HEALTH_CHECK).with(NO_PANIC)));
    provesRefused(story);
    story.broken(error("no-healthy-endpoints").on(CLUSTER, "app").saying("health checks", "503"));

    story.heal("The health endpoint recovers.");
    monitor.recover();
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "all-hosts-ejected",
      summary = "Outlier detection ejects every host, and the control plane calls them healthy")
  static void allHostsEjected(Story story) {
    ejectEveryHost(
        story, error("no-healthy-endpoints").on(CLUSTER, "app").saying("ejected", "503"));
  }

  @Fault(
      name = "all-hosts-ejected-unlisted",
      summary = "Every host is ejected, and the admin API refuses to list hosts")
  static void allHostsEjectedUnlisted(Story story) {
    story.needsEnvoy(39, "1.36 has no allow_paths");
    story
        .envoy()
        .bootstrap()
        .allowPaths(
            "[{prefix: /config_dump}, {prefix: /stats}, {prefix: /ready}, {prefix: /server_info}]");
    ejectEveryHost(
        story,
        error("no-healthy-endpoints").on(CLUSTER, "app").saying("503"),
        proxyField("visibility", "/clusters"));
  }

  private static void ejectEveryHost(Story story, Expect... expected) {
    Backend app = story.serveShop();
    Xds xds = story.envoy().xds();
    xds.push(
        cluster("app")
            .with(NO_PANIC)
            .with(
                "outlier_detection: {consecutive_5xx: 1, max_ejection_percent: 100, base_ejection_time: 300s}"));
    start(story, app);

    story.step("The only backend answers with errors, and is ejected.");
    app.failWith(500);
    story.keepSending(PAUSE, () -> story.envoy().client("web").get("/"));
    provesRefused(story);
    story.broken(expected);

    story.heal("A new backend replaces it.");
    Backend next = story.bed().backend("next");
    story.acked(xds.push(endpoints("app", next.address())));
    provesServed(story, next);
    story.healed();
  }

  @Fault(
      name = "assignment-expires",
      summary = "An assignment is not renewed within endpoint_stale_after, and empties")
  static void assignmentExpires(Story story) {
    Backend app = start(story, story.serveShop());
    Xds xds = story.envoy().xds();

    story.step("The assignment is given a lifetime, and is never sent again.");
    story.acked(
        xds.push(endpoints("app", app.address()).with("policy: {endpoint_stale_after: 1s}")));
    provesRefused(story);
    story.broken(
        error("no-healthy-endpoints").on(CLUSTER, "app").saying("endpoint_stale_after"),
        state(ENDPOINTS, "app", "failed"));

    story.heal("It is sent again, to last.");
    story.acked(xds.push(endpoints("app", app.address())));
    provesServed(story, app);
    story.healed();
  }

  @Fault(
      name = "sidecar-calls-empty-service",
      summary = "A sidecar's empty outbound cluster matters once its workload calls it")
  static void sidecarCallsEmptyService(Story story) {
    Envoy envoy = story.envoy();
    envoy.bootstrap().amend("node: {id: sidecar~10.0.0.1~cart.shop~shop.svc.cluster.local}");
    Backend app = story.serveShop();
    String idle = "outbound|80||idle.shop.svc.cluster.local";
    envoy
        .xds()
        .push(
            cluster(idle),
            endpoints(idle),
            routes(
                "routes",
                "[{match: {path: /idle}, route: {cluster: '%s'}}, {match: {prefix: /}, route: {cluster: app}}]"
                    .formatted(idle)));
    start(story, app);

    story.step("The workload starts to call a service that is scaled to zero.");
    story.keepSending(PAUSE, () -> envoy.client("web").get("/idle"));
    story.proves(
        "its calls fail", () -> envoy.client("web").get("/idle"), reply -> reply.status() == 503);
    story.broken(error("no-healthy-endpoints").on(CLUSTER, idle));

    story.heal("The service is scaled up.");
    story.acked(envoy.xds().push(endpoints(idle, app.address())));
    story.proves(
        "its calls succeed", () -> envoy.client("web").get("/idle"), reply -> reply.isFrom(app));
    story.healed();
  }

  /** Starts Envoy, and ends the setup once the backend answers. */
  static Backend start(Story story, Backend app) {
    story.envoy().start();
    provesServed(story, app);
    story.healthy();
    return app;
  }

  static void provesServed(Story story, Backend app) {
    story.provesEachTime(
        "the shop answers",
        8,
        () -> story.envoy().client("web").get("/"),
        reply -> reply.isFrom(app));
  }

  static void provesRefused(Story story) {
    story.proves(
        "requests fail",
        () -> story.envoy().client("web").get("/"),
        reply -> reply.status() == 503);
  }
}
