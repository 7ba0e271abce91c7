package dev.afterack.samples.dashboard;

import dev.afterack.server.Runtimes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** A reverse proxy that strips a path prefix, and records what passes through it. */
final class PrefixProxy implements AutoCloseable {
  private static final String PREFIX = "/tools/afterack/";

  private final Vertx vertx = Runtimes.vertx();
  private final HttpClient client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(32));
  private final List<Fetch> fetches = new CopyOnWriteArrayList<>();
  private final Set<Fetch> open = ConcurrentHashMap.newKeySet();
  private final URI server;
  private final int port;

  /** One request, with its query and without the prefix. */
  static final class Fetch {
    private final String path;
    private final AtomicLong bytes = new AtomicLong();

    private Fetch(String path) {
      this.path = path;
    }

    String path() {
      return path;
    }

    /** Of the answer's body so far, as sent: compressed where the server compressed it. */
    long bytes() {
      return bytes.get();
    }

    @Override
    public String toString() {
      return path + " (" + bytes + " bytes)";
    }
  }

  PrefixProxy(URI server) {
    this.server = server;
    port =
        vertx
            .createHttpServer()
            .requestHandler(this::forward)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
  }

  /** Where the dashboard is, with its trailing slash. */
  String base() {
    return "http://127.0.0.1:" + port + PREFIX;
  }

  /** The requests since the last {@link #forget}. */
  List<Fetch> fetches() {
    return List.copyOf(fetches);
  }

  void forget() {
    fetches.clear();
  }

  long openStreams() {
    return open.stream().filter(fetch -> fetch.path.startsWith("api/v1/events")).count();
  }

  @Override
  public void close() {
    vertx.close().await();
  }

  private void forward(HttpServerRequest request) {
    if (!request.uri().startsWith(PREFIX)) {
      request.response().setStatusCode(404).end();
      return;
    }
    var fetch = new Fetch(request.uri().substring(PREFIX.length()));
    fetches.add(fetch);
    Future<Buffer> body = request.body();
    client
        .request(request.method(), server.getPort(), server.getHost(), "/" + fetch.path)
        .compose(onward -> body.compose(bytes -> send(request, bytes, onward, fetch)))
        .onSuccess(answer -> relay(answer, request, fetch))
        .onFailure(cause -> request.response().setStatusCode(502).end());
  }

  private Future<HttpClientResponse> send(
      HttpServerRequest request, Buffer body, HttpClientRequest onward, Fetch fetch) {
    onward.headers().setAll(request.headers()).remove("Host");
    open.add(fetch);
    request.response().endHandler(ended -> open.remove(fetch));
    request
        .response()
        .closeHandler(
            closed -> {
              open.remove(fetch);
              onward.reset();
            });
    return body.length() == 0 ? onward.send() : onward.send(body);
  }

  private static void relay(HttpClientResponse answer, HttpServerRequest request, Fetch fetch) {
    HttpServerResponse response = request.response().setStatusCode(answer.statusCode());
    response.headers().setAll(answer.headers());
    answer.handler(
        chunk -> {
          fetch.bytes.addAndGet(chunk.length());
          response.write(chunk);
        });
    answer.endHandler(ended -> response.end());
    answer.exceptionHandler(cause -> request.connection().close());
  }
}
