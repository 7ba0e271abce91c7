package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Endpoints.provesServed;
import static dev.afterack.samples.catalogue.Endpoints.start;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routes;

import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Xds;
import java.time.Duration;

/** Clusters that lack hosts or healthy hosts by some count, and are fine. */
final class EndpointLookAlikes {
  private EndpointLookAlikes() {}

  @LookAlike(
      name = "endpoints-not-resent",
      summary = "An updated cluster times out waiting for endpoints, and reuses those it had")
  static void notResent(Story story) {
    Backend app = start(story, story.serveShop());
    Envoy envoy = story.envoy();

    story.step("The cluster is updated, and the control plane does not repeat its endpoints.");
    envoy.xds().resendEndpointsWithClusters(false);
    story.acked(envoy.xds().push(cluster("app").with(Endpoints.QUICK_TIMEOUT)));
    story.proves(
        "Envoy reuses them",
        () -> envoy.admin().stat("cluster.app.assignment_use_cached"),
        count -> count > 0);
    provesServed(story, app);
    story.quiet(state(CLUSTER, "app", "effective"), state(ENDPOINTS, "app", "effective"));
  }

  @LookAlike(
      name = "clusters-without-hosts",
      summary = "Aggregate, original-destination, forward-proxy, black-hole and unused clusters")
  static void withoutHosts(Story story) {
    story.grace(Duration.ofSeconds(2));
    Backend app = start(story, story.serveShop());
    Xds xds = story.envoy().xds();

    story.step("Five clusters arrive that have no hosts of their own, and need none.");
    story.acked(
        xds.push(
            cluster("unused"),
            endpoints("unused"),
            cluster("nearby"),
            endpoints("nearby"),
            Resource.of(CLUSTER, "{name: black-hole, type: STATIC}"),
            Resource.of(
                CLUSTER, "{name: passthrough, type: ORIGINAL_DST, lb_policy: CLUSTER_PROVIDED}"),
            custom("failover", "aggregate", "clusters: [nearby, app]"),
            custom("forward", "dynamic_forward_proxy", "sub_clusters_config: {}")));
    story.acked(
        xds.push(
            routes(
                "routes",
                """
                - {match: {path: /blocked}, route: {cluster: black-hole}}
                - {match: {path: /passthrough}, route: {cluster: passthrough}}
                - {match: {path: /forward}, route: {cluster: forward}}
                - {match: {path: /picked}, route: {cluster_header: x-cluster}}
                - {match: {prefix: /}, route: {cluster: failover}}
                """)));
    Client client = story.envoy().client("web");
    story.keepSending(Duration.ofMillis(200), () -> client.get("/blocked"));
    story.proves(
        "the black hole blocks, as it should",
        () -> client.get("/blocked"),
        reply -> reply.status() == 503);
    story.proves(
        "a header picks a cluster",
        () -> client.get("/picked", "x-cluster: app"),
        reply -> reply.isFrom(app));
    provesServed(story, app);
    story.quiet(state(CLUSTER, "failover", "effective"));
  }

  @LookAlike(
      name = "draining-and-degraded-hosts",
      summary = "The first priority drains, and a degraded host of the second serves")
  static void drainingAndDegraded(Story story) {
    story.grace(Duration.ofSeconds(2));
    Backend app = start(story, story.serveShop());
    Backend spare = story.bed().backend("spare");

    story.step("No host is fully healthy any more.");
    String priorities =
        """
        endpoints:
        - {priority: 0, lb_endpoints: [{endpoint: {address: %s}, health_status: DRAINING}]}
        - {priority: 1, lb_endpoints: [{endpoint: {address: %s}, health_status: DEGRADED}]}
        """;
    story.acked(
        story
            .envoy()
            .xds()
            .push(
                endpoints("app")
                    .with(priorities.formatted(app.address().yaml(), spare.address().yaml()))));
    provesServed(story, spare);
    story.quiet(state(CLUSTER, "app", "effective"));
  }

  @LookAlike(
      name = "first-health-check-pending",
      summary = "A new host is flagged as failing until its slow first check ends")
  static void firstCheckPending(Story story) {
    story.grace(Duration.ofSeconds(2));
    Backend app = story.serveShop();
    Envoy envoy = story.envoy();
    envoy
        .xds()
        .push(
            cluster("app")
                .with(Endpoints.HEALTH_CHECK)
                .with("ignore_health_on_host_removal: true"));
    start(story, app);
    Backend next = story.bed().backend("next");
    Backend monitor = story.bed().backend("monitor");

    story.step("The host is replaced by one whose health endpoint is slow to answer.");
    monitor.hang();
    story.acked(
        envoy
            .xds()
            .push(
                endpoints("app", next.address())
                    .with(
                        "/endpoints/0/lb_endpoints/0/endpoint",
                        "health_check_config: {port_value: %d}"
                            .formatted(monitor.address().port()))));
    provesServed(story, next);
    story.proves(
        "Envoy flags it",
        () -> envoy.admin().get("/clusters"),
        reply -> reply.body().contains("/failed_active_hc"));
    story.quiet(state(CLUSTER, "app", "pending"), proxyField("verdict", "converging"));
  }

  private static Resource custom(String name, String kind, String config) {
    return Resource.of(
        CLUSTER,
        """
        name: %1$s
        lb_policy: CLUSTER_PROVIDED
        cluster_type:
          name: envoy.clusters.%2$s
          typed_config: {"@type": envoy.extensions.clusters.%2$s.v3.ClusterConfig, %3$s}
        """
            .formatted(name, kind, config));
  }
}
