package dev.afterack.samples.catalogue;

import static dev.afterack.samples.catalogue.Updates.answers;
import static dev.afterack.samples.catalogue.Updates.eagerService;
import static dev.afterack.samples.catalogue.Updates.fetchRuntimeFrom;
import static dev.afterack.samples.catalogue.Updates.opened;
import static dev.afterack.samples.catalogue.Updates.relayed;
import static dev.afterack.samples.catalogue.Updates.release;
import static dev.afterack.samples.catalogue.Updates.retryEagerly;
import static dev.afterack.samples.catalogue.Updates.servedBy;
import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.proxyField;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.grpcCluster;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Relay;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.RuntimeServer;
import java.time.Duration;

/** Proxies that are cut off from their config. */
final class Disconnections {
  private static final String DISCONNECTED = "control-plane-disconnected";

  private Disconnections() {}

  @Fault(
      name = "control-plane-down",
      summary = "The control plane stops, its gauge is hidden, and endpoints expire")
  static void down(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    retryEagerly(story);
    envoy.bootstrap().statsMatcher("exclusion_list: {patterns: [{prefix: control_plane.}]}");
    Backend app = story.serveShop();
    opened(story, app);

    story.step("The control plane sends endpoints that it must renew, and then stops.");
    Resource hosts = endpoints("app", app.address());
    story.acked(envoy.xds().push(hosts.with("policy: {endpoint_stale_after: 1s}")));
    story.bed().controlPlane().stop();
    story.proves(
        "requests get 503", () -> envoy.client("web").get("/"), reply -> reply.status() == 503);
    story.broken(
        warning(DISCONNECTED).related(CLUSTER, "xds").impact(ENDPOINTS, "app"),
        error("no-healthy-endpoints").on(CLUSTER, "app").optional(),
        proxyField("sync", "disconnected"));

    story.heal("It starts again.");
    envoy.xds().push(hosts);
    story.bed().controlPlane().start();
    answers(story, "web", app);
    story.healed();
  }

  @Fault(
      name = "control-plane-cut-without-stats",
      summary = "A proxy that keeps no stats loses its stream, and CSDS stops listing it")
  static void cutWithoutStats(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    Relay relay = relayed(story, "{}");
    envoy.bootstrap().statsMatcher("reject_all: true");
    opened(story, story.serveShop());
    story.proves("it runs on", () -> envoy.client("web").get("/"), servedBy("envoy"));
    story.quiet(proxyField("sync", "acked").withCsdsOnly());

    story.step("A load balancer drops each connection. Then the listener is updated.");
    relay.cut();
    envoy.xds().push(release(envoy, "web", "v2"));
    story.provesEachTime(
        "web is as it was", 5, () -> envoy.client("web").get("/"), servedBy("envoy"));
    story.broken(
        warning(DISCONNECTED).withCsdsOnly().missedByLateStart(),
        warning(DISCONNECTED).withoutCsdsOnly().optional(),
        proxyField("visibility", "control_plane.connected_state"));

    story.heal("Connections pass again.");
    relay.reset();
    story.proves("web serves v2", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.healed();
  }

  @Fault(
      name = "stream-frozen-with-keepalive",
      summary = "The connection freezes, and Envoy's pings go unanswered")
  static void frozenWithKeepalive(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    Relay relay =
        relayed(
            story,
            """
            typed_extension_protocol_options:
              envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
                explicit_http_config:
                  http2_protocol_options: {connection_keepalive: {interval: 0.3s, timeout: 1.5s}}
            """);
    opened(story, story.serveShop());

    story.step("The network stops passing bytes. Then the listener is updated.");
    relay.freeze();
    envoy.xds().push(release(envoy, "web", "v2"));
    story.provesEachTime(
        "web is as it was", 5, () -> envoy.client("web").get("/"), servedBy("envoy"));
    story.broken(warning(DISCONNECTED), error("config-stale").on(LISTENER, "web").withCsdsOnly());

    story.heal("The network recovers.");
    relay.reset();
    story.proves("web serves v2", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.healed();
  }

  @Fault(
      name = "second-source-down",
      summary = "A config source apart from ADS stops, while ADS stays connected")
  static void secondSource(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(2));
    Address address = story.bed().freeAddress();
    RuntimeServer server = story.bed().own(new RuntimeServer(address));
    fetchRuntimeFrom(
        envoy,
        grpcCluster("flags", address),
        "{api_type: GRPC, grpc_services: [%s]}".formatted(eagerService("flags")));
    opened(story, story.serveShop());

    story.step("The runtime server stops.");
    server.close();
    story.acked(envoy.xds().push(release(envoy, "web", "v2")));
    story.proves("ADS still delivers", () -> envoy.client("web").get("/"), servedBy("v2"));
    story.proves(
        "the other source refuses",
        () -> envoy.admin().stat("cluster.flags.upstream_cx_connect_fail"),
        failures -> failures > 0);
    story.broken(
        warning(DISCONNECTED).saying("at cluster \"flags\", so").related(CLUSTER, "flags"),
        warning("endpoints-unreachable").on(CLUSTER, "flags").optional());

    story.heal("It starts again.");
    story.bed().own(new RuntimeServer(address));
    story.proves(
        "its stream is back",
        () -> envoy.admin().stat("cluster.flags.upstream_rq_active"),
        streams -> streams == 1);
    story.healed();
  }

  @Fault(
      name = "restart-without-control-plane",
      summary = "Envoy restarts while the control plane is down, and goes live with nothing")
  static void restartWithoutControlPlane(Story story) {
    Envoy envoy = story.envoy();
    story.grace(Duration.ofSeconds(3));
    retryEagerly(story);
    Backend app = story.serveShop();
    opened(story, app);

    story.step("The control plane stops, and Envoy restarts.");
    story.bed().controlPlane().stop();
    envoy
        .bootstrap()
        .amend(
            """
            dynamic_resources:
              cds_config: {initial_fetch_timeout: 0.5s}
              lds_config: {initial_fetch_timeout: 0.5s}
            """);
    envoy.restart();
    story.proves(
        "/ready is 200", () -> envoy.admin().get("/ready"), reply -> reply.status() == 200);
    story.proves("connections are refused", () -> envoy.client("web").get("/"), Reply::failed);
    story.broken(
        error("never-configured").saying("listeners", "clusters"),
        warning(DISCONNECTED),
        warning("proxy-unreachable").optional());

    story.heal("The control plane starts again.");
    story.bed().controlPlane().start();
    answers(story, "web", app);
    story.healed();
  }
}
