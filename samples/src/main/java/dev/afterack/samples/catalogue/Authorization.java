package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Calling.grpc;
import static dev.afterack.samples.catalogue.Calling.keepCalling;
import static dev.afterack.samples.catalogue.Calling.provesReceiving;
import static dev.afterack.samples.catalogue.Calling.provesStatus;
import static dev.afterack.samples.catalogue.Calling.service;
import static dev.afterack.samples.catalogue.Calling.startWithTraffic;
import static dev.afterack.samples.catalogue.Calling.tcp;
import static dev.afterack.samples.catalogue.Calling.typed;
import static dev.afterack.samples.catalogue.Calling.web;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.EXTENSION;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.Resources.extension;
import static dev.afterack.samples.testbed.Resources.grpcCluster;
import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;

import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.GrpcService;
import dev.afterack.samples.testbed.Reply;
import io.grpc.Status;

/** ext_authz services that fail. */
final class Authorization {
  static final String FILTER = "filters.http.ext_authz.v3.ExtAuthz";

  private Authorization() {}

  @Fault(
      name = "ext-authz-grpc-error",
      summary = "The authorization service answers with gRPC errors, so everyone gets 403")
  static void grpcError(Story story) {
    answersWithErrors(story, state(LISTENER, "web", "failed"));
  }

  @Fault(
      name = "ext-authz-fails-without-stats",
      summary = "The authorization service fails behind a matcher that hides every stat")
  static void failsWithoutStats(Story story) {
    story.envoy().bootstrap().statsMatcher("reject_all: true");
    answersWithErrors(story, proxyField("visibility", "ext_authz"));
  }

  private static void answersWithErrors(Story story, Expect also) {
    story.serveShop();
    GrpcService authz = service(story, "authz");
    startWithTraffic(story, web(story).withFilter(typed("gatekeeper", FILTER, grpc("authz"))));
    provesStatus(story, "users get through", 200);
    story.healthy();

    story.step("The service loses its database.");
    authz.refuse(Status.INTERNAL);
    provesStatus(story, "everyone is refused", 403);
    story.broken(
        error("auth-service-failing")
            .on(LISTENER, "web")
            .saying("gatekeeper", "requests are refused")
            .related(CLUSTER, "authz"),
        also);

    story.heal("It recovers.");
    authz.recover();
    provesStatus(story, "users get through", 200);
    story.healed();
  }

  @Fault(
      name = "ext-authz-fails-open",
      summary = "An HTTP authorization service from ECDS answers 500, so strangers walk in")
  static void failsOpen(Story story) {
    story.serveShop();
    Backend authz = story.bed().backend("authz");
    authz.failWith(403);
    startWithTraffic(
        story,
        staticCluster("authz", authz.address()),
        extension(
            typed(
                "gatekeeper",
                FILTER,
                "failure_mode_allow: true, http_service: {server_uri: {uri: 'http://authz', cluster: authz, timeout: 10s}}")),
        web(story).withDiscoveredFilter("gatekeeper", "envoy.extensions." + FILTER));
    provesStatus(story, "strangers are denied", 403);
    story.healthy();

    story.step("The service starts to answer 500.");
    authz.failWith(500);
    provesStatus(story, "strangers walk in", 200);
    story.broken(
        error("auth-service-failing")
            .on(EXTENSION, "gatekeeper")
            .saying("unchecked")
            .related(CLUSTER, "authz")
            .impact(LISTENER, "web"));

    story.heal("It recovers.");
    authz.failWith(403);
    provesStatus(story, "strangers are denied", 403);
    story.healed();
  }

  @Fault(
      name = "network-authz-plaintext-to-tls",
      summary =
          "A network ext_authz filter speaks plaintext to a TLS port, so connections are closed")
  static void plaintextToTls(Story story) {
    Backend app = story.serveShop();
    Envoy envoy = story.envoy();
    GrpcService authz = GrpcService.in(story.bed());
    envoy
        .xds()
        .push(
            grpcCluster("authz", authz.address()),
            secret("cert", Certificate.authority("shop").issue("authz.test")),
            envoy.listener("tls-port", "routes").withTls("cert"),
            tcp(
                story,
                typed(
                    "gatekeeper",
                    "filters.network.ext_authz.v3.ExtAuthz",
                    "stat_prefix: db, " + grpc("authz"))));
    envoy.start();
    keepCalling(story, "tcp", "/");
    story.proves(
        "clients get through", () -> envoy.client("tcp").get("/"), reply -> reply.isFrom(app));
    story.healthy();

    story.step("The cluster is pointed at a TLS port, without a transport socket.");
    story.acked(envoy.xds().push(grpcCluster("authz", envoy.address("tls-port"))));
    story.proves("connections are closed", () -> envoy.client("tcp").get("/"), Reply::failed);
    story.broken(
        error("auth-service-failing")
            .on(LISTENER, "tcp")
            .saying("connections are refused")
            .related(CLUSTER, "authz"));

    story.heal("It is pointed back.");
    story.acked(envoy.xds().push(grpcCluster("authz", authz.address())));
    story.proves(
        "clients get through", () -> envoy.client("tcp").get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @Fault(
      name = "route-authz-down",
      summary = "One route's own authorization service is down, while the filter's works")
  static void routeServiceDown(Story story) {
    story.serveShop();
    service(story, "authz");
    GrpcService strict = service(story, "strict");
    String routes =
        """
        - match: {prefix: /admin}
          route: {cluster: app}
          typed_per_filter_config:
            gatekeeper:
              "@type": xds.type.v3.TypedStruct
              type_url: type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthzPerRoute
              value: {check_settings: {%s}}
        - {match: {prefix: /}, route: {cluster: app}}
        """;
    startWithTraffic(
        story,
        routes("routes", routes.formatted(grpc("strict"))),
        web(story).withFilter(typed("gatekeeper", FILTER, grpc("authz"))));
    Client client = story.envoy().client("web");
    keepCalling(story, "web", "/admin");
    provesReceiving(story, "the route asks its own service", strict);
    story.healthy();

    story.step("That service goes down.");
    strict.stop();
    story.proves(
        "the route refuses everyone", () -> client.get("/admin"), reply -> reply.status() == 403);
    provesStatus(story, "other routes work", 200);
    story.broken(
        error("auth-service-failing")
            .on(ROUTE, "routes")
            .saying("/admin", "refused")
            .related(CLUSTER, "strict"),
        state(LISTENER, "web", "effective"));

    story.heal("It comes back.");
    strict.start();
    story.proves("the route works", () -> client.get("/admin"), reply -> reply.status() == 200);
    story.healed();
  }
}
