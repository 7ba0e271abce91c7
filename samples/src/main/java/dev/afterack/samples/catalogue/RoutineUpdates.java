package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Updates.answers;
import static dev.afterack.samples.catalogue.Updates.fetchRuntimeFrom;
import static dev.afterack.samples.catalogue.Updates.opened;
import static dev.afterack.samples.catalogue.Updates.relayed;
import static dev.afterack.samples.catalogue.Updates.release;
import static dev.afterack.samples.catalogue.Updates.servedBy;
import static dev.afterack.samples.catalogue.Updates.unbuildable;
import static dev.afterack.samples.catalogue.Updates.unreadableCa;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Relay;
import dev.afterack.samples.testbed.Resource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What looks like a refused, stale or disconnected proxy, and is none. */
final class RoutineUpdates {
  private RoutineUpdates() {}

  @LookAlike(
      name = "reconnects-and-held-polls",
      summary = "The stream is reset and REST polls time out, so update_failure rises everywhere")
  static void reconnects(Story story) {
    Envoy envoy = story.envoy();
    Relay relay = relayed(story, "{}");
    Backend flags = story.bed().backend("flags");
    flags.hang();
    fetchRuntimeFrom(
        envoy,
        staticCluster("flags", flags.address()),
        "{api_type: REST, cluster_names: [flags], refresh_delay: 0.1s, request_timeout: 0.3s}");
    Backend app = story.serveShop();
    opened(story, app);

    story.step("The stream is reset every few seconds, while a REST server holds each poll.");
    story.keepSending(Duration.ofSeconds(3), relay::reset);
    for (String failures :
        List.of("cluster_manager.cds.update_failure", "runtime.update_failure")) {
      story.proves(failures + " rises", () -> envoy.admin().stat(failures), count -> count > 0);
    }
    answers(story, "web", app);
    story.quiet();
  }

  @LookAlike(
      name = "constant-churn",
      summary = "Every type is updated several times a second, after a NACK long ago")
  static void churn(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    envoy.start();
    story.nacked(envoy.xds().push(unreadableCa(cluster("app"))));
    story.acked(envoy.xds().push(cluster("app")));
    answers(story, "web", app);
    story.healthy();

    story.step("The listener, its routes, the cluster and its endpoints keep changing.");
    var round = new AtomicInteger();
    Runnable stop =
        story.keepSending(
            Duration.ofMillis(200),
            () -> {
              int next = round.incrementAndGet();
              envoy
                  .xds()
                  .push(
                      release(envoy, "web", "v" + next),
                      routesTo("routes", "app").with("/virtual_hosts/0", "name: all-" + next),
                      cluster("app").with("connect_timeout: %ds".formatted(5 + next)),
                      endpoints("app", app.address())
                          .with("/endpoints/0/lb_endpoints/0", "load_balancing_weight: " + next));
            });
    long rounds = story.gracePeriod().toMillis() / 200 + 5;
    Await.until("churn for longer than the grace period", () -> round.get() > rounds);
    stop.run();
    story.proves(
        "the last release serves",
        () -> envoy.client("web").get("/"),
        reply -> servedBy("v" + round.get()).test(reply));
    story.quiet(state(CLUSTER, "app", "effective"), state(ENDPOINTS, "app", "effective"));
  }

  @LookAlike(
      name = "versions-lag",
      summary = "Unchanged resources, and a listener updated in place, keep their old versions")
  static void versionsLag(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(3));
    Backend app = story.serveShop();
    String first = envoy.xds().version(LISTENER);
    opened(story, app);

    story.step("A new version changes the listener's filter chain, and nothing else.");
    story.acked(
        envoy.xds().push(release(envoy, "web", "v2"), routesTo("routes", "app"), cluster("app")));
    story.proves("web serves v2", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.proves(
        "its dump has the old version",
        () ->
            envoy
                .admin()
                .json("/config_dump?resource=dynamic_listeners")
                .at("/configs/0/active_state/version_info")
                .asText(),
        first::equals);
    story.quiet(
        state(LISTENER, "web", "effective"),
        state(ROUTE, "routes", "effective"),
        state(CLUSTER, "app", "effective"));
  }

  @LookAlike(
      name = "rejections-healed",
      summary = "Each type was refused once and mended, and the counters stay raised")
  static void healedRejections(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    Backend app = story.serveShop();
    envoy.start();
    Resource table = routesTo("routes", "app");
    story.nacked(envoy.xds().push(unbuildable(release(envoy, "web", "v2"))));
    story.nacked(envoy.xds().push(table.with("/virtual_hosts/0", "domains: [shop, shop]")));
    story.nacked(envoy.xds().push(unreadableCa(cluster("app"))));
    story.nacked(envoy.xds().push(endpoints("app", new Address("app.invalid", 80))));
    envoy
        .xds()
        .push(release(envoy, "web", "v2"), table, cluster("app"), endpoints("app", app.address()))
        .answers();
    story.proves("web serves v2", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.healthy();

    answers(story, "web", app);
    story.quiet(proxyField("visibility", "earlier NACK").withoutCsdsOnly());
  }

  @LookAlike(
      name = "removed-host-still-checked",
      summary = "Envoy keeps a removed host for as long as it passes health checks")
  static void removedHostStays(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(3));
    Backend app = story.serveShop();
    Backend next = story.bed().backend("next");
    String checks =
        "health_checks: [{timeout: 10s, interval: 1s, healthy_threshold: 1, unhealthy_threshold: 3, tcp_health_check: {}}]";
    envoy.xds().push(cluster("app").with(checks), endpoints("app", app.address(), next.address()));
    opened(story, app);

    story.step("One of two hosts is taken out of the endpoint set.");
    story.acked(envoy.xds().push(endpoints("app", next.address())));
    answers(story, "web", app);
    story.quiet(state(ENDPOINTS, "app", "effective"));
  }

  @LookAlike(name = "envoy-restarts", summary = "Envoy is restarted, and then hot-restarted")
  static void restarts(Story story) {
    Envoy envoy = story.envoy().hotRestartable();
    story.grace(Duration.ofSeconds(8));
    Backend app = story.serveShop();
    opened(story, app);

    story.step("Envoy is killed and started again. Then a new process takes over its sockets.");
    envoy.restart();
    answers(story, "web", app);
    envoy.hotRestart();
    answers(story, "web", app);
    story.quiet(state(LISTENER, "web", "effective"));
  }

  @LookAlike(
      name = "hot-restart-inherits-stats",
      summary = "A hot-restarted Envoy counts the listeners that its parent stopped")
  static void inheritedStats(Story story) {
    Envoy envoy = story.envoy().hotRestartable().flag("--parent-shutdown-time-s", "900");
    envoy.bootstrap().amend("stats_flush_interval: 1s");
    story.grace(Duration.ofSeconds(3));
    Backend app = story.serveShop();
    opened(story, app);

    story.step("A new process takes over, and adds the old one's counters to its own.");
    envoy.hotRestart();
    story.proves(
        "its stats say that listeners were stopped",
        () -> envoy.admin().get("/stats?filter=listener_stopped").body(),
        stats -> stats.matches("(?s).*listener_stopped: [1-9].*"));
    answers(story, "web", app);
    story.quiet(state(LISTENER, "web", "effective"));
  }

  @LookAlike(name = "static-only", summary = "Envoy has no control plane, and none of its stats")
  static void staticOnly(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    Backend app = story.bed().backend("app");
    HttpListener web =
        envoy
            .listener("web", "unused")
            .withManager(
                """
                rds: null
                route_config:
                  virtual_hosts:
                  - {name: all, domains: ['*'], routes: [{match: {prefix: /}, route: {cluster: app}}]}
                """);
    envoy.bootstrap().withoutControlPlane().addStatic(web, staticCluster("app", app.address()));
    opened(story, app);

    answers(story, "web", app);
    story.quiet(state(LISTENER, "web", "effective"), proxyField("sync", "unknown"));
  }
}
