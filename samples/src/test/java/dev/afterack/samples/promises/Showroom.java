package dev.afterack.samples.promises;

import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.secret;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.samples.ApiContract;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Real Envoys with enough wrong that Afterack shows every metric, field and message. */
final class Showroom {
  /** More than the metrics name for one proxy. */
  private static final int ABSENT_CLUSTERS = 21;

  /** It has a warning, and no error. */
  final Envoy warned;

  final Envoy failing;
  final Address silent;
  final URI server;

  private final TestBed bed;
  private final Map<String, JsonNode> messages = new ConcurrentHashMap<>();

  Showroom(TestBed bed) throws IOException {
    this.bed = bed;
    silent = bed.freeAddress();
    warned =
        start(
            "warned",
            List.of(
                "{match: {prefix: /}, route: {cluster: app}}",
                "{match: {prefix: /shadowed}, direct_response: {status: 403}}"));
    failing =
        start(
            "failing",
            IntStream.range(0, ABSENT_CLUSTERS)
                .mapToObj(i -> "{match: {path: /%d}, route: {cluster: gone-%d}}".formatted(i, i))
                .toList());
    server =
        serve(
            "fleet",
            """
            admin: [%s, %s]
            csds: %s
            alerts:
              for: 0
              groupWait: 0
              dashboardUrl: http://localhost
              routes: {code: reference-missing, receivers: [webhook, alertmanager]}
              receivers:
                - {name: webhook, webhook: {url: "http://%4$s/webhook", signingKey: %5$s}}
                - {name: alertmanager, alertmanager: {url: "http://%4$s/alertmanager"}}
            """
                .formatted(
                    warned.admin().target(),
                    failing.admin().target(),
                    bed.controlPlane().address(),
                    receive(),
                    "a".repeat(32)));
    ApiContract api = new ApiContract(server);
    api.get("/gates/traffic?proxy=warned&wait=60s", 200);
    api.get("/gates/traffic?proxy=failing&wait=60s&failFast=true", 503);
    message("webhook");
  }

  /** The first that this kind of receiver got, as {@code {headers, body}}. */
  JsonNode message(String kind) {
    return Await.value(() -> "a message to " + kind, () -> Optional.ofNullable(messages.get(kind)));
  }

  /** Another Afterack, for the metrics that only a Kubernetes source adds. */
  URI watchingKubernetes() {
    bed.write(
        Path.of("kubeconfig"),
        """
        current-context: a
        contexts: [{name: a, context: {cluster: a, user: a}}]
        clusters: [{name: a, cluster: {server: "http://%s"}}]
        users: [{name: a, user: {token: a}}]
        """
            .formatted(silent));
    return serve("pods", "kubernetes: {kubeconfig: kubeconfig, selector: app=edge}");
  }

  Path savedDump(Envoy envoy) {
    return bed.write(
        Path.of(envoy.name() + ".json"), envoy.admin().get("/config_dump?include_eds").body());
  }

  private Envoy start(String name, List<String> routes) {
    Envoy envoy = bed.envoy(name);
    Story.serveShop(envoy, bed.backend("app"));
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls("cert"),
            secret("cert", Certificate.authority("Test CA").issue("shop.test")),
            routes("routes", routes.toString()));
    return envoy.start();
  }

  private URI serve(String name, String config) {
    return bed.own(
            AfterackServer.start(
                "--config=" + bed.write(Path.of(name + ".yaml"), config),
                "--data=" + bed.directory().resolve(name),
                "--listen=127.0.0.1:0",
                "--interval=10s"))
        .uri();
  }

  private Address receive() throws IOException {
    Address address = bed.freeAddress();
    HttpServer receiver = HttpServer.create(address.socketAddress(), 0);
    receiver.createContext("/", this::keep);
    receiver.start();
    bed.<AutoCloseable>own(() -> receiver.stop(0));
    return address;
  }

  private void keep(HttpExchange exchange) throws IOException {
    try (exchange) {
      ObjectMapper json = new ObjectMapper();
      ObjectNode message = json.createObjectNode();
      ObjectNode headers = message.putObject("headers");
      exchange.getRequestHeaders().keySet().stream()
          .map(name -> name.toLowerCase(Locale.ROOT))
          .filter(name -> name.startsWith("webhook-"))
          .forEach(headers::putNull);
      message.set("body", json.readTree(exchange.getRequestBody()));
      messages.putIfAbsent(exchange.getRequestURI().getPath().split("/", -1)[1], message);
      exchange.sendResponseHeaders(200, -1);
    }
  }
}
