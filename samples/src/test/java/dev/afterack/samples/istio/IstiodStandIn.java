package dev.afterack.samples.istio;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.util.JsonFormat;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.collector.csds.MessageTypes;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Answer;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.TestBed;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers as one istiod replica's debug pages do, from what the test bed's control plane intends
 * and has heard. Like istiod it prints camelCase, selects proxies by substring, stamps everything
 * with its latest push, and forgets a NACK at the next ACK.
 */
public final class IstiodStandIn implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String URL = "type.googleapis.com/";
  private static final Map<ResourceType, String> TYPES =
      Map.of(
          ResourceType.CLUSTER, "envoy.config.cluster.v3.Cluster",
          ResourceType.LISTENER, "envoy.config.listener.v3.Listener",
          ResourceType.ROUTE, "envoy.config.route.v3.RouteConfiguration",
          ResourceType.ENDPOINTS, "envoy.config.endpoint.v3.ClusterLoadAssignment");
  private static final List<String> NESTED_TYPES =
      List.of(
          "envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager",
          "envoy.extensions.filters.http.router.v3.Router",
          "xds.type.v3.TypedStruct");

  private final Address address;
  private final List<Envoy> connected;
  private final HttpServer server;
  private final ManagedChannel controlPlane;
  private final AtomicInteger dumps = new AtomicInteger();
  private volatile Map<String, Integer> statusByToken = Map.of();
  private volatile boolean dumping = true;

  public IstiodStandIn(TestBed bed, Address address, Envoy... connected) throws IOException {
    this.address = address;
    this.connected = List.of(connected);
    controlPlane =
        Grpc.newChannelBuilder(
                bed.controlPlane().address().toString(), InsecureChannelCredentials.create())
            .build();
    server = HttpServer.create(new InetSocketAddress(address.host(), address.port()), 0);
    server.createContext("/debug/", this::answer);
    server.start();
    bed.own(this);
  }

  public Address address() {
    return address;
  }

  /** How many config dumps it has given. */
  public int dumps() {
    return dumps.get();
  }

  /** Treats callers as off loopback. These tokens get their status, and all others 401. */
  public void authenticate(Map<String, Integer> statuses) {
    statusByToken = statuses;
  }

  /** While off, a config dump is answered with 500. */
  public void dumping(boolean on) {
    dumping = on;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String token =
          String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
              .replaceFirst("^Bearer ", "");
      int status = statusByToken.isEmpty() ? 200 : statusByToken.getOrDefault(token, 401);
      JsonNode page = status == 200 ? page(exchange.getRequestURI()) : null;
      if (page == null) {
        exchange.sendResponseHeaders(status == 200 ? 500 : status, -1);
      } else {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(JSON.writeValueAsBytes(page));
      }
    }
  }

  private @Nullable JsonNode page(URI request) throws IOException {
    if (request.getPath().equals("/debug/syncz")) {
      return JSON.createArrayNode()
          .addAll(connected.stream().map(IstiodStandIn::syncStatus).toList());
    }
    if (request.getPath().equals("/debug/connections")) {
      ObjectNode page = JSON.createObjectNode().put("totalClients", connected.size());
      connected.forEach(
          envoy ->
              page.withArrayProperty("clients")
                  .addObject()
                  .put("connectionId", connectionId(envoy)));
      return page;
    }
    String proxyId =
        URLDecoder.decode(
            request.getRawQuery().replaceFirst(".*proxyID=", ""), StandardCharsets.UTF_8);
    Optional<Envoy> match =
        connected.stream().filter(envoy -> connectionId(envoy).contains(proxyId)).findFirst();
    return dumping && match.isPresent() ? configDump(match.get()) : null;
  }

  private static String name(Envoy envoy) {
    return envoy.nodeId().split("~", -1)[2];
  }

  private String connectionId(Envoy envoy) {
    return name(envoy) + "-" + (connected.indexOf(envoy) + 1);
  }

  private static ObjectNode syncStatus(Envoy envoy) {
    ObjectNode entry =
        JSON.createObjectNode()
            .put("proxy", name(envoy))
            .put("proxy_type", envoy.nodeId().split("~", -1)[0]);
    TYPES.forEach(
        (type, message) -> {
          List<Answer> answers =
              envoy.xds().answers().stream().filter(answer -> answer.type() == type).toList();
          if (!answers.isEmpty()) {
            Answer last = answers.get(answers.size() - 1);
            String version = envoy.xds().version(type);
            String nonce = version + "/" + answers.size();
            entry
                .withObjectProperty("resources")
                .putObject(URL + message)
                .put("sent", nonce)
                .put(
                    "acked",
                    last.acked() && last.version().equals(version) ? nonce : "an earlier nonce")
                .put("sentTime", "2026-01-01T00:00:00.428699454Z")
                .put("lastError", last.error());
          }
        });
    return entry;
  }

  private JsonNode configDump(Envoy envoy) throws IOException {
    ObjectNode dump = JSON.createObjectNode();
    ArrayNode sections = dump.putArray("configs");
    section(sections, "Bootstrap");
    ArrayNode clusters =
        section(sections, "Clusters").put("versionInfo", "push").putArray("dynamicActiveClusters");
    ArrayNode endpoints = section(sections, "Endpoints").putArray("dynamicEndpointConfigs");
    ArrayNode listeners = section(sections, "Listeners").putArray("dynamicListeners");
    ArrayNode routes = section(sections, "Routes").putArray("dynamicRouteConfigs");
    for (GenericXdsConfig entry : intended(envoy)) {
      JsonNode resource = JSON.readTree(printer().print(entry.getXdsConfig()));
      switch (entry.getTypeUrl().replaceFirst(".*\\.", "")) {
        case "Cluster" -> clusters.addObject().set("cluster", resource);
        case "Listener" ->
            listeners
                .addObject()
                .put("name", entry.getName())
                .putObject("activeState")
                .put("versionInfo", "push")
                .set("listener", resource);
        case "RouteConfiguration" ->
            routes.addObject().put("versionInfo", "push").set("routeConfig", resource);
        default -> endpoints.addObject().put("versionInfo", "push").set("endpointConfig", resource);
      }
    }
    dumps.incrementAndGet();
    return dump;
  }

  private static ObjectNode section(ArrayNode sections, String name) {
    return sections.addObject().put("@type", URL + "envoy.admin.v3." + name + "ConfigDump");
  }

  private List<GenericXdsConfig> intended(Envoy envoy) {
    return ClientStatusDiscoveryServiceGrpc.newBlockingStub(controlPlane)
        .fetchClientStatus(ClientStatusRequest.getDefaultInstance())
        .getConfigList()
        .stream()
        .filter(client -> client.getNode().getId().equals(envoy.nodeId()))
        .flatMap(client -> client.getGenericXdsConfigsList().stream())
        .filter(
            entry ->
                entry.hasXdsConfig() && TYPES.containsValue(entry.getTypeUrl().replace(URL, "")))
        .toList();
  }

  private static JsonFormat.Printer printer() {
    JsonFormat.TypeRegistry.Builder types = JsonFormat.TypeRegistry.newBuilder();
    Stream.concat(TYPES.values().stream(), NESTED_TYPES.stream())
        .forEach(
            name ->
                types.add(Objects.requireNonNull(MessageTypes.find(name)).getDescriptorForType()));
    return JsonFormat.printer().usingTypeRegistry(types.build());
  }

  @Override
  public void close() {
    server.stop(0);
    controlPlane.shutdownNow();
  }
}
