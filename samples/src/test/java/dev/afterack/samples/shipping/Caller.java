package dev.afterack.samples.shipping;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;

/** Asks a running Afterack with a token. */
record Caller(URI server, String token) {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  HttpResponse<String> get(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path)).timeout(Await.LIMIT);
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new TestBedException("GET " + path + " failed", e);
    }
  }

  /** Waits until the fleet is these proxies, each with the verdict {@code ok}. */
  void awaitHealthy(int proxies) {
    String ok = "/api/v1/proxies?verdict=ok";
    Await.value(
        () -> proxies + " healthy proxies in " + get("/api/v1/proxies").body(),
        () ->
            Optional.of(proxies)
                .filter(wanted -> total(ok) == wanted && total("/api/v1/proxies") == wanted));
  }

  private int total(String path) {
    try {
      return new ObjectMapper().readTree(get(path).body()).path("total").asInt(-1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
