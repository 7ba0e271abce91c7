package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Tunnel;
import dev.afterack.collector.wire.AnswerParser;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One target's keep-alive connection. It is not pooled, so targets never wait for each other. */
final class AdminConnection {
  private final Transport transport;
  private final AdminAddress address;
  private volatile @Nullable HttpClientConnection socket;
  private volatile boolean closed;
  private AtomicReference<@Nullable Throwable> tunnelFailure = new AtomicReference<>();

  AdminConnection(Transport transport, AdminAddress address) {
    this.transport = transport;
    this.address = address;
  }

  AdminAddress address() {
    return address;
  }

  /** The caller waits for each answer before it asks again. */
  <T> CompletableFuture<Answer<T>> get(String path, AnswerParser<T> parser) {
    return closed
        ? failedFuture(new CancellationException())
        : new Exchange<>(this, transport, path, parser).start();
  }

  boolean isOpen() {
    return socket != null;
  }

  /** Call on the event loop. */
  Future<HttpClientConnection> open() {
    HttpClientConnection current = socket;
    if (current != null) {
      return Future.succeededFuture(current);
    }
    if (closed) {
      return Future.failedFuture(new CancellationException());
    }
    HttpConnectOptions options =
        new HttpConnectOptions()
            .setHost(address.host())
            .setPort(address.port())
            .setSsl(address.tls())
            .setConnectTimeout(transport.limits().timeout().toMillis());
    String socketPath = address.socketPath();
    if (socketPath != null) {
      options.setServer(SocketAddress.domainSocketAddress(socketPath));
    }
    Tunnel tunnel = address.tunnel();
    if (tunnel == null) {
      return Future.succeededFuture().compose(unused -> transport.client().connect(options));
    }
    // A new holder, so that the late failure of an earlier tunnel is not taken for this one's.
    tunnelFailure = new AtomicReference<>();
    return transport
        .tunnels()
        .connect(
            tunnel,
            entrance -> transport.client().connect(options.setServer(entrance)),
            tunnelFailure::set);
  }

  /**
   * Why the tunnel broke, which says more than the hang-up that follows. Call on the event loop.
   */
  PollException explain(PollException symptom) {
    Throwable cause = tunnelFailure.get();
    return cause == null ? symptom : NetworkErrors.whileConnecting(address, cause);
  }

  private void adopt(HttpClientConnection opened) {
    socket = opened;
    // The request in flight hears of every error too.
    opened.exceptionHandler(error -> {});
    opened.closeHandler(
        unused -> {
          if (opened.equals(socket)) {
            socket = null;
          }
        });
    if (closed) {
      drop();
    }
  }

  /** Sends a request, and keeps the connection for the next. */
  Future<HttpClientResponse> request(HttpClientConnection open, String path) {
    if (!open.equals(socket)) {
      adopt(open);
    }
    RequestOptions options =
        new RequestOptions()
            .setMethod(HttpMethod.GET)
            .setURI(address.prefix() + path)
            .setFollowRedirects(false)
            .putHeader("User-Agent", "afterack");
    return Future.succeededFuture()
        .compose(unused -> open.request(options))
        .compose(request -> request.exceptionHandler(error -> {}).send());
  }

  /** The next request connects afresh. */
  void drop() {
    HttpClientConnection current = socket;
    socket = null;
    if (current != null) {
      current.close();
    }
  }

  void close() {
    closed = true;
    drop();
  }
}
