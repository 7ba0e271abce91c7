package dev.afterack.controlplane.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where Afterack is, and how it is spoken to. The token goes no further than this class. */
final class Endpoint {
  private static final Pattern HEADER_TEXT = Pattern.compile("[ -~]+");
  private static final int MAX_QUOTED = 500;

  private final String base;
  private final HttpClient http;
  private final @Nullable Supplier<String> token;

  Endpoint(URI uri, HttpClient http, @Nullable Supplier<String> token) {
    this.base = uri.toString().replaceFirst("/+$", "");
    this.http = http;
    this.token = token;
  }

  /** Throws {@link AfterackException} if there is no usable token. */
  HttpRequest.Builder request(String path, Parameters query) {
    var request =
        HttpRequest.newBuilder(
            URI.create(base + path + (query.entries().isEmpty() ? "" : "?" + query)));
    if (token != null) {
      String secret = token.get().strip();
      // The JDK's own complaint would quote it.
      if (!HEADER_TEXT.matcher(secret).matches()) {
        throw new AfterackException(401, "token: unusable (expected: one line of printable ASCII)");
      }
      request.header("Authorization", "Bearer " + secret);
    }
    return request;
  }

  /** Cancelling the result with {@code cancel(true)} closes the connection. */
  <T> CompletableFuture<HttpResponse<T>> send(
      HttpRequest request, HttpResponse.BodyHandler<T> body) {
    return http.sendAsync(request, body);
  }

  CompletableFuture<GateAnswer> askGate(String name, Parameters query, Duration limit) {
    // So that a 503 is always a gateway's.
    return get("/gates/" + name, query.plus("always200", "true"), limit, GateAnswer::from, null);
  }

  /** One resource on one proxy, with its contents; empty if either has left. */
  CompletableFuture<Optional<JsonObject>> resource(
      String proxy, ResourceId resource, Duration limit) {
    String path =
        "/api/v1/proxies/%s/resources/%s/%s"
            .formatted(
                Parameters.encode(proxy),
                Parameters.encode(resource.type()),
                Parameters.encode(resource.name()));
    return get(path, Parameters.NONE, limit, Optional::of, Optional.empty());
  }

  /** Fails only with {@link AfterackException}. Cancelling it closes the connection. */
  private <T> CompletableFuture<T> get(
      String path,
      Parameters query,
      Duration limit,
      Function<JsonObject, T> reader,
      @Nullable T ifNotFound) {
    HttpRequest request;
    try {
      request = request(path, query).build();
    } catch (AfterackException e) {
      return CompletableFuture.failedFuture(e);
    }
    var result = new CompletableFuture<T>();
    var exchange = send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    var unusedRelease = result.whenComplete((value, failure) -> exchange.cancel(true));
    // The request's own timeout would not cover the body.
    var unused =
        exchange
            .copy()
            .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
            .whenCompleteAsync(
                (response, failure) -> {
                  if (failure != null) {
                    result.completeExceptionally(unreachable(request, failure));
                  } else if (response.statusCode() == 404 && ifNotFound != null) {
                    result.complete(ifNotFound);
                  } else if (response.statusCode() != 200) {
                    result.completeExceptionally(
                        refused(request, response.statusCode(), response.body()));
                  } else {
                    try {
                      result.complete(reader.apply(JsonObject.parse(response.body())));
                    } catch (IllegalArgumentException e) {
                      result.completeExceptionally(refused(request, 200, response.body()));
                    }
                  }
                });
    return result;
  }

  /** Only problem details are quoted: a proxy's error page may echo the request's headers. */
  AfterackException refused(HttpRequest request, int status, String body) {
    String detail;
    try {
      detail = JsonObject.parse(body).text("detail");
    } catch (IllegalArgumentException e) {
      detail =
          status < 400
              ? "not an answer of Afterack (expected: its address, with any path prefix)"
              : "no details";
    }
    return problem(request, status, "HTTP " + status + ": " + detail);
  }

  /** The cause is told and not attached, since its message may quote what was received. */
  AfterackException unreachable(HttpRequest request, Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return problem(request, 0, cause.toString());
  }

  AfterackException problem(HttpRequest request, int status, String what) {
    String told =
        request
            .headers()
            .firstValue("Authorization")
            .map(header -> what.replace(header.substring("Bearer ".length()), "[redacted]"))
            .orElse(what)
            .replaceAll("\\p{Cc}+", " ");
    return new AfterackException(
        status,
        "Afterack at " + base + ": " + told.substring(0, Math.min(told.length(), MAX_QUOTED)));
  }

  @Override
  public String toString() {
    return base;
  }
}
