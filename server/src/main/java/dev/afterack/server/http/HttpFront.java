package dev.afterack.server.http;

import dev.afterack.collector.credentials.Tls;
import dev.afterack.server.config.Auth;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.ListenAddress;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening socket. */
public final class HttpFront implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HttpFront.class);
  private static final int MAX_LINE_BYTES = 16 * 1024;
  private static final int MAX_HEADER_BYTES = 32 * 1024;
  private static final Duration IDLE_TIMEOUT = GateRequest.MAX_WAIT.plusMinutes(1);

  private final HttpServer server;
  private final Routes routes;
  private final Access access;
  private final GateWaits waits;
  private final EventsApi events;

  private HttpFront(
      HttpServer server, Routes routes, Access access, GateWaits waits, EventsApi events) {
    this.access = access;
    this.server = server;
    this.routes = routes;
    this.waits = waits;
    this.events = events;
  }

  /**
   * Starts answering.
   *
   * @throws BadInputException if the address cannot be bound
   */
  public static HttpFront listen(Vertx vertx, ListenAddress address, Auth auth, Backend backend) {
    return listen(vertx, address, null, auth, backend);
  }

  /** The same, over TLS unless that is null. */
  public static HttpFront listen(
      Vertx vertx, ListenAddress address, @Nullable Tls tls, Auth auth, Backend backend) {
    return listen(vertx, address, tls, auth, backend, EventsApi.HEARTBEAT);
  }

  static HttpFront listen(
      Vertx vertx,
      ListenAddress address,
      @Nullable Tls tls,
      Auth auth,
      Backend backend,
      Duration heartbeat) {
    GateWaits waits = new GateWaits(backend);
    EventsApi events = new EventsApi(backend.log(), heartbeat);
    Access access = new Access(auth, address.host(), events::endStreams);
    IdleConnections idle = new IdleConnections(IdleConnections.LIMIT);
    Routes routes = Routes.create(vertx, backend, access, waits, events, idle);
    HttpServerOptions options =
        new HttpServerOptions()
            .setCompressionSupported(true)
            .setCompressionLevel(1)
            .setHttp2ClearTextEnabled(false)
            .setMaxInitialLineLength(MAX_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setIdleTimeout((int) IDLE_TIMEOUT.toSeconds());
    if (tls != null) {
      options.setSsl(true).setKeyCertOptions(keysOf(tls));
    }
    HttpServer server =
        vertx
            .createHttpServer(options)
            .connectionHandler(idle::opened)
            .invalidRequestHandler(HttpFront::refuse)
            .requestHandler(routes.router());
    try {
      server
          .listen(address.port(), address.ip().getHostAddress())
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    } catch (CompletionException e) {
      waits.close();
      events.close();
      throw new BadInputException(
          "cannot listen on "
              + address
              + ": "
              + (e.getCause() == null ? e : e.getCause()).getMessage()
              + " (expected: a free port on this machine; choose one with --listen)");
    }
    if (tls != null) {
      ServerSSLOptions template = options.getSslOptions();
      Runnable renew =
          () ->
              server
                  .updateSSLOptions(template.copy().setKeyCertOptions(keysOf(tls)), true)
                  .onFailure(e -> log.warn("The new certificate is not served", e));
      tls.onChange(renew);
      // It may have rotated while the port was being bound.
      renew.run();
    }
    return new HttpFront(server, routes, access, waits, events);
  }

  private static KeyCertOptions keysOf(Tls tls) {
    return KeyCertOptions.wrap(Objects.requireNonNull(tls.current().keys()));
  }

  List<String> routes() {
    return routes.templates();
  }

  /** On a change, event streams are ended, so that none outlives the token that opened it. */
  public void admit(Auth auth) {
    access.replace(auth);
  }

  public int port() {
    return server.actualPort();
  }

  /** Answers those who wait, ends the streams, and gives the requests in flight a moment to end. */
  @Override
  public void close() {
    waits.close();
    events.close();
    server.shutdown(2, TimeUnit.SECONDS).otherwiseEmpty().await();
  }

  private static void refuse(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    if (cause instanceof TooLongHttpLineException) {
      Replies.problem(request.response(), 414, "The URL is over " + MAX_LINE_BYTES + " bytes.");
    } else if (cause instanceof TooLongHttpHeaderException) {
      Replies.problem(request.response(), 431, "Headers are over " + MAX_HEADER_BYTES + " bytes.");
    } else {
      Replies.problem(request.response(), 400, "The request is not valid HTTP.");
    }
    request.connection().close();
  }
}
