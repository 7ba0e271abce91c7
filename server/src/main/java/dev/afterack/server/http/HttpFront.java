package dev.afterack.server.http;

import dev.afterack.server.config.Auth;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.ListenAddress;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** The listening socket. */
public final class HttpFront implements AutoCloseable {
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
    return listen(vertx, address, auth, backend, EventsApi.HEARTBEAT);
  }

  static HttpFront listen(
      Vertx vertx, ListenAddress address, Auth auth, Backend backend, Duration heartbeat) {
    GateWaits waits = new GateWaits(backend);
    EventsApi events = new EventsApi(backend.log(), heartbeat);
    Access access = new Access(auth, address.host());
    Routes routes = Routes.create(vertx, backend, access, waits, events);
    HttpServerOptions options =
        new HttpServerOptions()
            .setCompressionSupported(true)
            .setCompressionLevel(1)
            .setHttp2ClearTextEnabled(false)
            .setMaxInitialLineLength(MAX_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setIdleTimeout((int) IDLE_TIMEOUT.toSeconds());
    HttpServer server =
        vertx
            .createHttpServer(options)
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
    return new HttpFront(server, routes, access, waits, events);
  }

  List<String> routes() {
    return routes.templates();
  }

  /** On a change, event streams are ended, so that none outlives the token that opened it. */
  public void admit(Auth auth) {
    if (access.replace(auth)) {
      events.endStreams();
    }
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
