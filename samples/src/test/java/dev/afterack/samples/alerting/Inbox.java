package dev.afterack.samples.alerting;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A webhook on loopback that keeps what it is sent, and refuses connections until it is opened. */
final class Inbox implements AutoCloseable {
  private final Address address;
  private final Map<String, JsonNode> byId = new LinkedHashMap<>();
  private HttpServer server;

  Inbox(TestBed bed) {
    address = bed.freeAddress();
  }

  String url(String path) {
    return "http://" + address + "/" + path;
  }

  void open() throws IOException {
    server = HttpServer.create(address.socketAddress(), 0);
    server.createContext("/", this::take);
    server.start();
  }

  /**
   * Each message once, in order. Delivery is at least once, so an id may come again after a kill.
   */
  synchronized List<JsonNode> messages() {
    return List.copyOf(byId.values());
  }

  /** Such as {@code firing [a, b]}, with the names of the resources. */
  List<String> story() {
    return messages().stream()
        .map(
            message ->
                message.path("status").asText()
                    + " "
                    + message.path("alerts").findValuesAsText("name"))
        .toList();
  }

  void await(String line) {
    Await.value(
        () -> line + " in " + story(), () -> story().stream().filter(line::equals).findAny());
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop(0);
    }
  }

  /** Below {@code /echo} it refuses, and quotes the request as a careless server would. */
  private synchronized void take(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode body = new ObjectMapper().readTree(exchange.getRequestBody());
      if (exchange.getRequestURI().getPath().startsWith("/echo")) {
        byte[] quote =
            (exchange.getRequestURI()
                    + " "
                    + exchange.getRequestHeaders().get("Authorization")
                    + " "
                    + body.path("routing_key"))
                .getBytes(UTF_8);
        exchange.sendResponseHeaders(500, quote.length);
        exchange.getResponseBody().write(quote);
      } else {
        byId.putIfAbsent(body.path("id").asText(), body);
        exchange.sendResponseHeaders(204, -1);
      }
    }
  }
}
