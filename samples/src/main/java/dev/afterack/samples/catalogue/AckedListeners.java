package dev.afterack.samples.catalogue;

import static dev.afterack.samples.scenario.Expect.error;
import static dev.afterack.samples.scenario.Expect.state;
import static dev.afterack.samples.scenario.Expect.warning;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;

import dev.afterack.samples.scenario.Fault;
import dev.afterack.samples.scenario.LookAlike;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Reply;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;

/** Listeners that Envoy ACKs, and that then take no traffic, or not all of it. */
final class AckedListeners {
  private static final String FOREVER = "{initial_fetch_timeout: 0s}";
  private static final Duration SHORT_GRACE = Duration.ofSeconds(2);

  private AckedListeners() {}

  @Fault(
      name = "listener-bad-socket-option",
      summary = "An invalid socket option takes a serving listener away, after the ACK")
  static void badSocketOption(Story story) {
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();
    Client client = envoy.client("web");

    story.step("The listener gains a socket option that the kernel does not know.");
    story.acked(envoy.xds().push(withBadOption(envoy.listener("web", "routes"))));
    story.proves("the port is closed", () -> client.get("/"), Reply::failed);
    story.broken(
        error("listener-dropped").on(LISTENER, "web").withCsdsOnly(),
        error("listener-dropped").on(LISTENER, "web").withoutCsdsOnly().missedByLateStart(),
        state(LISTENER, "web", "failed").missedByLateStart());

    story.heal("The option is taken out.");
    story.acked(envoy.xds().push(envoy.listener("web", "routes")));
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @Fault(
      name = "listener-dropped-unseen",
      summary = "A new listener is ACKed and dropped before any dump can show it")
  static void droppedUnseen(Story story) {
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();
    Client client = envoy.client("api");

    story.step("A second listener arrives, with a socket option that the kernel does not know.");
    story.acked(envoy.xds().push(withBadOption(envoy.listener("api", "routes"))));
    story.proves("its port is closed", () -> client.get("/"), Reply::failed);
    story.broken(
        error("listener-dropped").on(LISTENER, "api").withCsdsOnly(),
        error("listener-dropped").withoutCsdsOnly().missedByLateStart());

    story.heal("The option is taken out.");
    story.acked(envoy.xds().push(envoy.listener("api", "routes")));
    story.proves("it answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @Fault(
      name = "port-taken-while-warming",
      summary = "Another process takes the port while the listener waits for its certificate")
  static void portTakenWhileWarming(Story story) throws IOException {
    story.grace(SHORT_GRACE);
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();
    Client client = envoy.client("api").tls("shop.example");

    // It waits for a secret, since Envoy crashes if a route table's arrival ends this wait.
    story.step("A TLS listener arrives, and its certificate is held back.");
    HttpListener api =
        envoy
            .listener("api", "routes")
            .withTls("cert")
            .with(
                "/filter_chains/0/transport_socket/typed_config/common_tls_context/tls_certificate_sds_secret_configs/0/sds_config",
                FOREVER);
    envoy.xds().withhold(SECRET, "cert");
    story.acked(
        envoy.xds().push(api, secret("cert", Certificate.authority("ca").issue("shop.example"))));
    story.proves("its port is closed", () -> client.get("/"), Reply::failed);
    story.broken(error("stuck-warming").on(LISTENER, "api").related(SECRET, "cert"));

    story.step("Another process listens on its port, and then the certificate comes.");
    try (ServerSocket squatter = new ServerSocket()) {
      squatter.setReuseAddress(true);
      squatter.bind(envoy.address("api").socketAddress());
      story.acked(envoy.xds().release(SECRET));
      Await.until(
          "Envoy to give the listener up",
          () -> envoy.admin().stat("listener_manager.listener_removed") == 1);
    }
    story.proves("the port stays closed once it is free", () -> client.get("/"), Reply::failed);
    story.broken(
        error("listener-dropped").on(LISTENER, "api").withCsdsOnly(),
        error("listener-dropped").on(LISTENER, "api").withoutCsdsOnly().missedByLateStart());

    story.heal("The listener is sent again.");
    story.acked(envoy.xds().push(api));
    story.proves("it answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @Fault(
      name = "listener-stuck-warming",
      summary =
          "Two listeners wait forever for a route table: one is new, one has an older version")
  static void stuckWarming(Story story) {
    story.grace(SHORT_GRACE);
    Backend app = Shop.open(story);
    Envoy envoy = story.envoy();
    Client toWeb = envoy.client("web");
    Client toApi = envoy.client("api");

    story.step("Both move to a table that is held back, with no fetch timeout.");
    String forever = "rds: {config_source: " + FOREVER + "}";
    story.acked(
        envoy
            .xds()
            .push(
                envoy.listener("web", "next").withManager(forever),
                envoy.listener("api", "next").withManager(forever)));
    story.proves("the old listener serves", () -> toWeb.get("/"), reply -> reply.isFrom(app));
    story.proves("the new one refuses connections", () -> toApi.get("/"), Reply::failed);
    story.broken(
        error("stuck-warming").on(LISTENER, "api").related(ROUTE, "next"),
        warning("stuck-warming").on(LISTENER, "web").saying("next", "older"),
        state(LISTENER, "web", "pending").serving(true),
        state(ROUTE, "next", "missing"));

    story.heal("The table is sent.");
    story.acked(envoy.xds().push(routesTo("next", "app")));
    story.proves("the new one answers", () -> toApi.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @Fault(name = "sni-matches-no-chain", summary = "Clients send a server name that no chain lists")
  static void sniMatchesNoChain(Story story) {
    Envoy envoy = story.envoy();
    Backend app = story.serveShop();
    Certificate certificate = Certificate.authority("ca").issue("shop.example");
    envoy.xds().push(serving(envoy, "shop.example"), secret("cert", certificate));
    envoy.start();
    Client client = envoy.client("tls").tls("shop.example");
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healthy();

    story.step("An update misspells the chain's server name.");
    story.acked(envoy.xds().push(serving(envoy, "shop.exmaple")));
    story.proves("handshakes fail", () -> client.get("/"), Reply::failed);
    story.keepSending(Duration.ofMillis(300), () -> client.get("/"));
    story.broken(warning("sni-unmatched").on(LISTENER, "tls").saying("shop.exmaple"));

    story.heal("The name is corrected.");
    story.acked(envoy.xds().push(serving(envoy, "shop.example")));
    story.proves("the shop answers", () -> client.get("/"), reply -> reply.isFrom(app));
    story.healed();
  }

  @LookAlike(
      name = "listener-removed-or-updated",
      summary = "One listener is removed on purpose and one is updated in place, and both drain")
  static void removedOrUpdated(Story story) {
    Envoy envoy = Shop.drainingSlowly(story);
    envoy.xds().put(envoy.listener("api", "routes"));
    Shop.open(story);

    story.step("An update removes api, and changes only web's filter chain.");
    HttpListener next = envoy.listener("web", "routes").withManager("server_name: v2");
    story.acked(envoy.xds().remove(LISTENER, "api").push(next));
    story.proves("api is closed", () -> envoy.client("api").get("/"), Reply::failed);
    story.proves(
        "web serves the new chain",
        () -> envoy.client("web").get("/"),
        reply -> reply.status() == 200 && reply.header("server").equals("v2"));
    story.quiet(state(LISTENER, "web", "effective"), state(ROUTE, "routes", "effective"));
  }

  private static HttpListener withBadOption(HttpListener listener) {
    return listener.with(
        "socket_options: [{level: 6, name: 9999, int_value: 1, state: STATE_LISTENING}]");
  }

  private static HttpListener serving(Envoy envoy, String serverName) {
    return envoy
        .listener("tls", "routes")
        .withTls("cert")
        .withChain("filter_chain_match: {server_names: [" + serverName + "]}")
        .with(
            """
            listener_filters:
            - name: inspector
              typed_config: {"@type": envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector}
            """);
  }
}
