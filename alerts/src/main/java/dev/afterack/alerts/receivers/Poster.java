package dev.afterack.alerts.receivers;

import dev.afterack.alerts.DeliveryResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.ProxyOptions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Makes POSTs that are bounded in time and in the size of the answer, and follow no redirect. */
final class Poster implements AutoCloseable {
  static final int MAX_ANSWER_BYTES = 8 << 10;

  /** Receivers on one host must not queue behind one that hangs. */
  private static final int CONNECTIONS_PER_HOST = 256;

  private final Vertx vertx;
  private final ProxyChoice proxies;
  private final HttpClientAgent client;

  Poster(Vertx vertx, ProxyChoice proxies) {
    this.vertx = vertx;
    this.proxies = proxies;
    // Messages are rare, and a kept connection may have been dropped on the way without a word.
    client =
        vertx.createHttpClient(
            new HttpClientOptions().setKeepAlive(false),
            new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_HOST));
  }

  /** Runs steps that may read files off the caller's thread. Any failure becomes a retry. */
  Future<DeliveryResult> attempt(Callable<Future<DeliveryResult>> steps) {
    return vertx
        .executeBlocking(steps, false)
        .compose(result -> result)
        .otherwise(failure -> DeliveryResult.retry(Failures.describe(failure)));
  }

  Future<Answer> post(Destination to, byte[] body) {
    Url proxy = to.proxy() != null ? to.proxy() : proxies.forUrl(to.url());
    var secrets = new ArrayList<>(to.secrets());
    if (proxy != null) {
      secrets.addAll(proxy.secrets());
    }
    Promise<Answer> answer = Promise.promise();
    Future<HttpClientRequest> connected = client.request(options(to, proxy));
    long timer =
        vertx.setTimer(to.timeout().toMillis(), unused -> answer.tryFail(new TimeoutException()));
    answer.future().onComplete(unused -> vertx.cancelTimer(timer));
    connected
        .onFailure(answer::tryFail)
        .onSuccess(
            request -> {
              request.exceptionHandler(answer::tryFail);
              // Vert.x would log what goes wrong with the connection, address and all.
              request.connection().exceptionHandler(answer::tryFail);
              answer.future().onComplete(unused -> request.connection().close());
              if (!answer.future().isComplete()) {
                request
                    .response()
                    .onFailure(answer::tryFail)
                    .onSuccess(response -> read(response, new Scrubber(secrets), answer));
                request.end(Buffer.buffer(body));
              }
            });
    return answer.future();
  }

  private static RequestOptions options(Destination to, @Nullable Url proxy) {
    Url url = to.url();
    var options =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setSsl(url.tls())
            .setHost(url.host())
            .setPort(url.port())
            .setURI(url.target())
            .setFollowRedirects(false)
            .setConnectTimeout(to.timeout().toMillis());
    to.headers().forEach(options::putHeader);
    if (url.tls()) {
      var tls = new ClientSSLOptions().setHostnameVerificationAlgorithm("HTTPS");
      if (to.trusted() != null) {
        tls.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(to.trusted())));
      }
      options.setSslOptions(tls);
    }
    if (proxy != null) {
      var through = new ProxyOptions().setHost(proxy.host()).setPort(proxy.port());
      options.setProxyOptions(
          proxy.user() == null
              ? through
              : through.setUsername(proxy.user()).setPassword(proxy.password()));
    }
    return options;
  }

  private static void read(HttpClientResponse response, Scrubber scrubber, Promise<Answer> answer) {
    Buffer body = Buffer.buffer();
    Runnable finish =
        () ->
            answer.tryComplete(
                new Answer(
                    response.statusCode(),
                    body.toString(StandardCharsets.UTF_8),
                    response.getHeader("Retry-After"),
                    scrubber));
    response.handler(
        chunk -> {
          body.appendBuffer(chunk, 0, Math.min(chunk.length(), MAX_ANSWER_BYTES - body.length()));
          if (body.length() == MAX_ANSWER_BYTES && !answer.future().isComplete()) {
            finish.run();
          }
        });
    response.exceptionHandler(answer::tryFail).endHandler(unused -> finish.run());
  }

  @Override
  public void close() {
    client.close();
  }
}
