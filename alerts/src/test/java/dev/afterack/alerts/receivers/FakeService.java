package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** An HTTP server on loopback that records what it gets. */
final class FakeService {
  record Request(String target, MultiMap headers, String body) {
    JsonNode json() {
      try {
        return new ObjectMapper().readTree(body);
      } catch (JsonProcessingException e) {
        throw new AssertionError(body, e);
      }
    }
  }

  final List<Request> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile BiConsumer<Request, HttpServerResponse> behaviour =
      (request, response) -> response.end("ok");

  FakeService(Vertx vertx) {
    this(vertx, new HttpServerOptions());
  }

  FakeService(Vertx vertx, HttpServerOptions options) {
    server =
        vertx
            .createHttpServer(options)
            .exceptionHandler(unused -> {})
            .requestHandler(
                incoming ->
                    incoming
                        .body()
                        .onSuccess(
                            body -> {
                              var request =
                                  new Request(
                                      incoming.uri(),
                                      incoming.headers(),
                                      body.toString(StandardCharsets.UTF_8));
                              requests.add(request);
                              behaviour.accept(request, incoming.response());
                            }))
            .listen(0, "127.0.0.1")
            .await();
  }

  FakeService answering(BiConsumer<Request, HttpServerResponse> behaviour) {
    this.behaviour = behaviour;
    return this;
  }

  FakeService answering(int status, String body) {
    return answering((request, response) -> response.setStatusCode(status).end(body));
  }

  int port() {
    return server.actualPort();
  }

  String address() {
    return "127.0.0.1:" + port();
  }

  Secret url(String path) {
    return Secret.of("http://" + address() + path);
  }

  Request last() {
    return requests.get(requests.size() - 1);
  }

  void stop() {
    server.close().await();
  }
}
