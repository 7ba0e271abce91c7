package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.routesTo;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.GrpcApp;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.Resources;

/** A real grpc-java xDS client, judged by its own CSDS. */
final class Proxyless {
  private Proxyless() {}

  @Fault(
      name = "grpc-cluster-refused",
      summary = "A gRPC client refuses a load balancer that only Envoy has")
  static void clusterRefused(Story story) {
    GrpcApp app = story.grpcApp();
    app.serve("shop", app.server("v1"));
    app.serve("cart", app.server("cart"));
    answers(story, "cart", "cart");
    answers(story, "shop", "v1");
    story.healthy();

    story.step("The cluster is switched to Maglev, and to new endpoints.");
    app.xds().push(GrpcApp.endpoints("shop-v2", app.server("v2")));
    Resource moved = cluster("shop").with("{eds_cluster_config: {service_name: shop-v2}}");
    app.xds().push(moved.with("{lb_policy: MAGLEV}"));
    story.proves(
        "the client NACKs it",
        () -> app.xds().answers(),
        answers -> answers.stream().anyMatch(answer -> !answer.acked()));
    answers(story, "shop", "v1");
    story.broken(
        error("config-rejected")
            .on(CLUSTER, "shop")
            .saying("MAGLEV", "xds:///shop", "older version"),
        state(CLUSTER, "shop", "rejected").serving(true),
        state(CLUSTER, "cart", "effective"),
        proxyField("sync", "nacked"));

    story.heal("Maglev is taken out.");
    app.xds().push(moved);
    answers(story, "shop", "v2");
    story.healed();
  }

  @Fault(
      name = "grpc-cluster-deleted",
      summary = "A cluster that a gRPC client routes to is deleted")
  static void clusterDeleted(Story story) {
    GrpcApp app = healthyShop(story);

    story.step("The cluster is deleted.");
    story.acked(app.xds().remove(CLUSTER, "shop").push());
    fails(story);
    story.broken(
        error("reference-missing")
            .on(CLUSTER, "shop")
            .saying("does not exist")
            .related(ROUTE, "shop-routes")
            .impact(LISTENER, "shop"),
        state(CLUSTER, "shop", "missing").serving(false));

    story.heal("It is put back.");
    story.acked(app.xds().push(cluster("shop")));
    answers(story, "shop", "v1");
    story.healed();
  }

  @Fault(
      name = "grpc-no-usable-endpoint",
      summary = "A gRPC client ACKs endpoints that it will not use")
  static void noUsableEndpoint(Story story) {
    GrpcApp app = healthyShop(story);
    Address next = app.server("v2");

    story.step("The endpoints come as Envoy would take them, without a locality weight.");
    story.acked(app.xds().push(Resources.endpoints("shop", next)));
    neverReachesTheNewServer(story);
    story.broken(
        error("no-healthy-endpoints").on(CLUSTER, "shop").saying("without a weight"),
        proxyField("sync", "acked"));

    story.step("The assignment is emptied.");
    story.acked(app.xds().push(GrpcApp.endpoints("shop")));
    neverReachesTheNewServer(story);
    story.broken(error("no-healthy-endpoints").on(CLUSTER, "shop").saying("has no endpoints"));

    story.heal("The endpoints come with a weight.");
    story.acked(app.xds().push(GrpcApp.endpoints("shop", next)));
    answers(story, "shop", "v2");
    story.healed();
  }

  @Fault(
      name = "grpc-no-virtual-host",
      summary = "A gRPC client ACKs a route table without a host for its target")
  static void noVirtualHost(Story story) {
    GrpcApp app = healthyShop(story);

    story.step("The virtual host's domain gains a port that the target lacks.");
    story.acked(
        app.xds()
            .push(
                routesTo("shop-routes", "shop")
                    .with("/virtual_hosts/0", "{domains: ['shop:443']}")));
    fails(story);
    story.broken(
        error("reference-missing").on(ROUTE, "shop-routes").saying("no virtual host"),
        state(ROUTE, "shop-routes", "failed"));

    story.heal("The domain is corrected.");
    story.acked(
        app.xds()
            .push(routesTo("shop-routes", "shop").with("/virtual_hosts/0", "{domains: ['sh*']}")));
    answers(story, "shop", "v1");
    story.healed();
  }

  @Fault(
      name = "grpc-stale-endpoints",
      summary = "New endpoints under a reused version never reach one of a gRPC client's channels")
  static void staleEndpoints(Story story) {
    GrpcApp app = story.grpcApp();
    app.serve("shop", app.server("v1"));
    app.serve("cart", app.server("cart"));
    answers(story, "shop", "v1");
    answers(story, "cart", "cart");
    story.healthy();

    story.step(
        "The control plane has new endpoints, under the version that the client already has.");
    app.xds().pushAs(app.xds().version(ENDPOINTS), GrpcApp.endpoints("shop", app.server("v2")));
    story.provesEachTime(
        "RPCs still reach the old server", 5, () -> app.call("shop"), rpc -> rpc.isFrom("v1"));
    story.broken(
        error("config-stale").on(ENDPOINTS, "shop").saying("xds:///shop").withCsdsOnly(),
        state(ENDPOINTS, "cart", "effective"),
        proxyField("visibility", "stale contents").withoutCsdsOnly());

    story.heal("They are sent under a new version.");
    app.xds().push(GrpcApp.endpoints("shop", app.server("v3")));
    answers(story, "shop", "v3");
    story.healed();
  }

  @LookAlike(
      name = "grpc-shared-route-table",
      summary = "A gRPC client never asks for the clusters of another virtual host")
  static void sharedRouteTable(Story story) {
    GrpcApp app = healthyShop(story);

    story.step("The table gains a host for another service, whose cluster this node is not sent.");
    story.acked(
        app.xds()
            .push(
                Resource.of(
                    ROUTE,
                    """
        name: shop-routes
        virtual_hosts:
          - {name: shop, domains: [shop], routes: [{match: {prefix: /}, route: {cluster: shop}}]}
          - {name: bank, domains: [bank], routes: [{match: {prefix: /}, route: {cluster: bank}}]}
        """)));
    answers(story, "shop", "v1");
    story.quiet(state(ROUTE, "shop-routes", "effective"), state(LISTENER, "shop", "effective"));
  }

  private static GrpcApp healthyShop(Story story) {
    GrpcApp app = story.grpcApp();
    app.serve("shop", app.server("v1"));
    answers(story, "shop", "v1");
    story.healthy();
    return app;
  }

  private static void answers(Story story, String target, String server) {
    story.proves(
        "RPCs to " + target + " reach " + server,
        () -> story.grpcApp().call(target),
        rpc -> rpc.isFrom(server));
  }

  /** grpc-java goes on calling the endpoints from before, so RPCs need not fail. */
  private static void neverReachesTheNewServer(Story story) {
    story.provesEachTime(
        "RPCs fail, or reach a server that is no longer listed",
        5,
        () -> story.grpcApp().call("shop"),
        rpc -> rpc.isUnavailable() || rpc.isFrom("v1"));
  }

  private static void fails(Story story) {
    story.proves("RPCs fail", () -> story.grpcApp().call("shop"), GrpcApp.Rpc::isUnavailable);
  }
}
