package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.afterack.collector.credentials.Credentials;
import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.credentials.TlsMaterial;
import dev.afterack.collector.targets.AdminAccess;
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
import java.time.Duration;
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
  private volatile long askedAtNanos = System.nanoTime();

  // The rest belongs to the event loop.
  private AdminAccess access = AdminAccess.NONE;
  private Credentials credentials = Credentials.NONE;
  private @Nullable TlsMaterial material;

  /** Why the tunnel or the TLS session under the latest connection broke. */
  private AtomicReference<@Nullable Throwable> breakage = new AtomicReference<>();

  AdminConnection(Transport transport, AdminAddress address) {
    this.transport = transport;
    this.address = address;
  }

  AdminAddress address() {
    return address;
  }

  /** The caller waits for each answer before it asks again. */
  <T> CompletableFuture<Answer<T>> get(String path, AnswerParser<T> parser) {
    askedAtNanos = System.nanoTime();
    return closed
        ? failedFuture(new CancellationException())
        : new Exchange<>(this, transport, path, parser).start();
  }

  /** How long ago the latest request was made. */
  Duration sinceAsked() {
    return Duration.ofNanos(System.nanoTime() - askedAtNanos);
  }

  boolean isOpen() {
    return socket != null;
  }

  /** Call on the event loop. */
  boolean usesTls() {
    return address.tls() || credentials.tls() != null;
  }

  /** Call on the event loop. */
  Future<HttpClientConnection> open() {
    followCredentials();
    HttpClientConnection current = socket;
    if (current != null) {
      return Future.succeededFuture(current);
    }
    if (closed) {
      return Future.failedFuture(new CancellationException());
    }
    // A new holder, so that the late failure of an earlier connection is not taken for this one's.
    breakage = new AtomicReference<>();
    HttpConnectOptions options = options();
    Tunnel tunnel = address.tunnel();
    if (tunnel == null) {
      return Future.succeededFuture().compose(unused -> transport.client().connect(options));
    }
    return transport
        .tunnels()
        .connect(
            tunnel,
            entrance -> transport.client().connect(options.setServer(entrance)),
            breakage::set);
  }

  /** Hangs up if the connection was made with other certificates than are now wanted, or none. */
  @SuppressWarnings("ReferenceEquality") // Each is a new object after a reload or a rotation.
  private void followCredentials() {
    AdminAccess latest = transport.access();
    if (latest != access) {
      access = latest;
      credentials = latest.of(address);
    }
    Tls tls = credentials.tls();
    TlsMaterial wanted = tls == null ? null : tls.current();
    if (wanted != material) {
      material = wanted;
      drop();
    }
  }

  private HttpConnectOptions options() {
    Tls tls = credentials.tls();
    String serverName = tls == null ? null : tls.settings().serverName();
    String socketPath = address.socketPath();
    return new HttpConnectOptions()
        .setServer(
            socketPath == null
                ? SocketAddress.inetSocketAddress(address.port(), address.host())
                : SocketAddress.domainSocketAddress(socketPath))
        .setHost(serverName == null ? address.host() : serverName)
        .setPort(address.port())
        .setSsl(usesTls())
        .setSslOptions(material == null ? null : material.clientOptions())
        .setConnectTimeout(transport.limits().timeout().toMillis());
  }

  /** What broke below HTTP says more than the hang-up that follows. Call on the event loop. */
  PollException explain(PollException symptom) {
    Throwable cause = breakage.get();
    return cause == null ? symptom : NetworkErrors.whileConnecting(address, cause);
  }

  private void adopt(HttpClientConnection opened) {
    socket = opened;
    AtomicReference<@Nullable Throwable> cause = breakage;
    // In TLS 1.3 a client's certificate is refused after the handshake. The request in flight
    // hears of every other error.
    opened.exceptionHandler(
        error -> {
          if (NetworkErrors.isTls(error)) {
            cause.compareAndSet(null, error);
          }
        });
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
            .putHeader("Accept-Encoding", Gunzip.NAME)
            .putHeader("User-Agent", "afterack");
    credentials.forEachHeader(options::putHeader);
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
