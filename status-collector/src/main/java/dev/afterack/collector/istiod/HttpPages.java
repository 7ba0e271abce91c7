package dev.afterack.collector.istiod;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import dev.afterack.collector.admin.TunnelEntrances;
import dev.afterack.collector.credentials.HeaderSecret;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Tunnel;
import dev.afterack.model.Durations;
import dev.afterack.model.evidence.PollFailure.Cause;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientConnection;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnectOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.Reader;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Asks one replica over one connection, for one thread. It follows no redirect. */
final class HttpPages implements DebugPages {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int MAX_BYTES = 128 << 20;

  private record Reply(int status, Buffer body) {}

  private final Vertx vertx;
  private final Context loop;
  private final HttpClientAgent client;
  private final AdminAddress address;
  private final @Nullable HeaderSecret token;
  private volatile @Nullable HttpClientConnection connection;

  HttpPages(
      Vertx vertx, HttpClientAgent client, AdminAddress address, @Nullable HeaderSecret token) {
    this.vertx = vertx;
    this.loop = vertx.getOrCreateContext();
    this.client = client;
    this.address = address;
    // Through a port-forward the request comes from loopback, which istiod does not question.
    this.token = address.tunnel() == null ? token : null;
  }

  @Override
  public <T> T get(String page, String query, Reader<T> reader)
      throws IstiodException, InterruptedException {
    RequestOptions request =
        new RequestOptions()
            .setMethod(HttpMethod.GET)
            .setURI(address.prefix() + page + query)
            .setFollowRedirects(false)
            .putHeader("User-Agent", "afterack");
    if (token != null) {
      request.putHeader("Authorization", "Bearer " + token.reveal());
    }
    Reply reply = exchange(request, page);
    if (reply.status() != 200) {
      throw refusal(reply.status(), page);
    }
    try {
      return reader.read(reply.body().getBytes());
    } catch (IOException e) {
      throw failure(
          Cause.BAD_ANSWER,
          "answered "
              + page
              + " with something else than istiod's JSON (expected: its monitoring port, 15014)");
    }
  }

  private Reply exchange(RequestOptions request, String page)
      throws IstiodException, InterruptedException {
    boolean reused = connection != null;
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    loop.runOnContext(
        unused ->
            Future.succeededFuture()
                .compose(ready -> open(reply))
                .compose(open -> open.request(request))
                .compose(sending -> sending.exceptionHandler(error -> {}).send())
                .compose(this::receive)
                .onSuccess(reply::complete)
                .onFailure(reply::completeExceptionally));
    try {
      return reply.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      reply.cancel(false);
      close();
      throw failure(
          Cause.TIMEOUT, "did not answer " + page + " within " + Durations.format(TIMEOUT));
    } catch (ExecutionException e) {
      close();
      if (e.getCause() instanceof IstiodException known) {
        throw known;
      }
      if (reused) {
        // Any idle connection may be hung up on.
        return exchange(request, page);
      }
      throw unreachable(Throwables.getRootCause(e));
    }
  }

  private Future<HttpClientConnection> open(CompletableFuture<Reply> reply) {
    HttpClientConnection current = connection;
    if (current != null) {
      return Future.succeededFuture(current);
    }
    HttpConnectOptions options =
        new HttpConnectOptions()
            .setHost(address.host())
            .setPort(address.port())
            .setSsl(address.tls())
            .setConnectTimeout(TIMEOUT.toMillis());
    String socketPath = address.socketPath();
    if (socketPath != null) {
      options.setServer(SocketAddress.domainSocketAddress(socketPath));
    }
    Tunnel tunnel = address.tunnel();
    Future<HttpClientConnection> opening =
        tunnel == null
            ? client.connect(options)
            : new TunnelEntrances(vertx)
                .connect(
                    tunnel,
                    entrance -> client.connect(options.setServer(entrance)),
                    reply::completeExceptionally);
    return opening.onSuccess(
        opened -> {
          opened.exceptionHandler(error -> {});
          if (reply.isDone()) {
            opened.close();
          } else {
            connection = opened;
          }
        });
  }

  private Future<Reply> receive(HttpClientResponse response) {
    Promise<Reply> whole = Promise.promise();
    Buffer body = Buffer.buffer();
    response.exceptionHandler(whole::tryFail);
    response.handler(
        chunk -> {
          if (body.length() + chunk.length() <= MAX_BYTES) {
            body.appendBuffer(chunk);
          } else {
            whole.tryFail(
                failure(
                    Cause.BAD_ANSWER,
                    "sent too much (expected: at most " + (MAX_BYTES >> 20) + " MiB)"));
          }
        });
    response.endHandler(unused -> whole.tryComplete(new Reply(response.statusCode(), body)));
    return whole.future();
  }

  private IstiodException refusal(int status, String page) {
    String answered = "answered " + page + " with " + status;
    if (status == 401) {
      return failure(
          Cause.FORBIDDEN,
          answered
              + (token == null
                  ? ": off loopback it needs a token (expected: --istiod-token-file FILE, or a port-forward)"
                  : ": it does not accept the token"
                      + (token.isBroken() ? ", whose file has become unusable" : "")
                      + " (expected: a current service account token with the audience istio-ca)"));
    }
    if (status == 403) {
      return failure(
          Cause.FORBIDDEN,
          answered
              + ": the token's namespace may not read it (expected: a service account in Istio's root namespace, or in one that DEBUG_ENDPOINT_AUTH_ALLOWED_NAMESPACES names)");
    }
    if (status == 404 && page.equals(CONFIG_DUMP)) {
      return failure(
          Cause.BAD_ANSWER,
          answered
              + ": the proxy has left it, or is in another namespace than the token (expected: a service account in Istio's root namespace, or a port-forward)");
    }
    return failure(
        Cause.BAD_ANSWER,
        answered
            + (status == 404
                ? " (expected: its monitoring port, 15014, without ENABLE_DEBUG_ON_HTTP=false)"
                : " (expected: 200)"));
  }

  private IstiodException unreachable(Throwable cause) {
    String reason =
        cause instanceof Tunnel.Failure || cause instanceof ConnectException
            ? CharMatcher.is('.').trimTrailingFrom(String.valueOf(cause.getMessage()))
            : cause instanceof UnknownHostException
                ? "its host name is unknown"
                : cause instanceof SSLException
                    ? "the TLS handshake failed (expected: plain HTTP on port 15014)"
                    : "it hung up, or does not answer in HTTP (expected: its monitoring port, 15014)";
    return failure(Cause.UNREACHABLE, "cannot be reached: " + reason);
  }

  private IstiodException failure(Cause cause, String what) {
    return new IstiodException(cause, "istiod at " + address + " " + what + ".");
  }

  /** The next request connects afresh. */
  @Override
  public void close() {
    HttpClientConnection current = connection;
    connection = null;
    if (current != null) {
      current.close();
    }
  }
}
