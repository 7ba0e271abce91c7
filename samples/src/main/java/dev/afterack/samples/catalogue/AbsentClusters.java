package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import java.time.Duration;

/** Clusters that traffic is sent to, and that are not there: gone, or still warming. */
final class AbsentClusters {
  private static final Duration SHORT_GRACE = Duration.ofSeconds(2);

  private AbsentClusters() {}

  @Fault(name = "cluster-removed", summary = "A cluster is removed while a route still uses it")
  static void removed(Story story) {
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();

    story.step("An update leaves the cluster out.");
    story.acked(envoy.xds().remove(CLUSTER, "app").push());
    Shop.provesStatus(story, "web", "/", 503);
    story.broken(
        error("reference-missing")
            .on(CLUSTER, "app")
            .related(ROUTE, "routes")
            .impact(LISTENER, "web"),
        state(CLUSTER, "app", "missing"));

    story.heal("It is put back.");
    story.acked(envoy.xds().push(staticCluster("app", app.address())));
    Shop.provesItAnswers(story, app);
    story.healed();
  }

  @Fault(
      name = "cluster-missing-elsewhere",
      summary = "A default chain's TCP proxy and a mirror each name a cluster that is not there")
  static void missingElsewhere(Story story) {
    Backend app = Shop.open(story);
    Backend copy = story.bed().backend("copy");
    Envoy envoy = story.envoy();
    Client tcp = envoy.client("tcp");

    story.step("Both are pushed ahead of their clusters. The TCP proxy is a TypedStruct.");
    Resource listener =
        Resource.of(
            LISTENER,
            """
            name: tcp
            address: %s
            default_filter_chain:
              filters:
              - name: forward
                typed_config:
                  "@type": xds.type.v3.TypedStruct
                  type_url: type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
                  value: {statPrefix: tcp, weightedClusters: {clusters: [{name: raw, weight: 1}]}}
            """
                .formatted(envoy.address("tcp").yaml()));
    Resource table = routesTo("routes", "app").with("request_mirror_policies: [{cluster: copy}]");
    story.acked(envoy.xds().push(listener, table));
    Shop.provesItAnswers(story, app);
    story.proves("nothing is mirrored", copy::requests, requests -> requests == 0);
    story.proves("TCP connections are closed", () -> tcp.get("/"), Reply::failed);
    story.broken(
        error("reference-missing").on(CLUSTER, "raw").related(LISTENER, "tcp").saying("closed"),
        error("reference-missing").on(CLUSTER, "copy").related(ROUTE, "routes").saying("mirrored"));

    story.heal("The clusters follow.");
    story.acked(
        envoy
            .xds()
            .push(staticCluster("raw", app.address()), staticCluster("copy", copy.address())));
    story.proves("TCP gets through", () -> tcp.get("/"), reply -> reply.isFrom(app));
    story.proves(
        "requests are mirrored", () -> envoy.client("web").get("/"), any -> copy.requests() > 0);
    story.healed();
  }

  @Fault(
      name = "cluster-stuck-warming",
      summary = "A cluster waits forever for its endpoints, while a route already uses it")
  static void stuckWarming(Story story) {
    story.grace(SHORT_GRACE);
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();

    story.step("Traffic moves to a new cluster with no fetch timeout, and no endpoints follow.");
    Resource next =
        cluster("next").with("eds_cluster_config: {eds_config: {initial_fetch_timeout: 0s}}");
    envoy.xds().push(next, routesTo("routes", "next"));
    Shop.provesStatus(story, "web", "/", 503);
    story.broken(
        error("stuck-warming")
            .on(CLUSTER, "next")
            .related(ENDPOINTS, "next")
            .impact(ROUTE, "routes"),
        state(CLUSTER, "next", "pending").serving(false));

    story.heal("The endpoints are sent.");
    envoy.xds().push(endpoints("next", app.address()));
    Shop.provesItAnswers(story, app);
    story.healed();
  }

  @Fault(
      name = "slow-first-health-check",
      summary = "A cluster has its endpoints, and warms for as long as its first check hangs")
  static void slowFirstHealthCheck(Story story) {
    story.grace(SHORT_GRACE);
    Shop.open(story);
    Envoy envoy = story.envoy();
    Backend slow = story.bed().backend("slow");
    slow.hang();

    story.step("Traffic moves to a new cluster, whose host does not answer its health check.");
    Resource next =
        cluster("next")
            .with(
                """
                health_checks:
                - {timeout: 600s, interval: 1s, unhealthy_threshold: 1, healthy_threshold: 1,
                   http_health_check: {path: /health}}
                """);
    envoy.xds().push(next, endpoints("next", slow.address()), routesTo("routes", "next"));
    story.proves("the check has begun", slow::requests, requests -> requests > 0);
    Shop.provesStatus(story, "web", "/", 503);
    story.broken(error("stuck-warming").on(CLUSTER, "next").saying("first health checks"));

    story.heal("The host answers.");
    slow.recover();
    Shop.provesItAnswers(story, slow);
    story.healed();
  }
}
