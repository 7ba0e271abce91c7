package dev.afterack.samples.faults;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Reply;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Relays requests to a real Envoy's admin API, and spoils the answers to some. */
final class FaultyFront implements AutoCloseable {
  /** Answers a request, given what Envoy said. */
  interface Fault extends BiConsumer<HttpServerRequest, Reply> {
    Fault NONE =
        (request, real) -> request.response().setStatusCode(real.status()).end(real.body());
  }

  final List<String> requests = new CopyOnWriteArrayList<>();
  private final Vertx vertx = Vertx.vertx();
  private final HttpServer server;
  private volatile Function<String, Fault> faultOf = uri -> Fault.NONE;

  FaultyFront(Envoy envoy) {
    server =
        vertx
            .createHttpServer()
            .requestHandler(
                request -> {
                  requests.add(request.uri());
                  Fault fault = faultOf.apply(request.uri());
                  vertx
                      .executeBlocking(
                          () ->
                              envoy.admin().get(request.uri().replaceFirst("^/via/\\w+/\\d+", "")),
                          false)
                      .onSuccess(real -> fault.accept(request, real));
                })
            .listen(0, "127.0.0.1")
            .await();
  }

  Address address() {
    return new Address("127.0.0.1", server.actualPort());
  }

  /** Another target that leads to the same Envoy. */
  String target(String kind, int number) {
    return "http://" + address() + "/via/" + kind + "/" + number;
  }

  void spoil(Function<String, Fault> byUri) {
    faultOf = byUri;
  }

  void spoil(Predicate<String> uris, Fault fault) {
    faultOf = uri -> uris.test(uri) ? fault : Fault.NONE;
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
