package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.json.GateJson;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The gates of a running {@code afterack serve}. Redirects are not followed. */
final class ServerGates implements GateSource {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final int MAX_DETAIL = 1_000;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI base;
  private final @Nullable String token;

  ServerGates(URI base, @Nullable String token) {
    this.base = base;
    this.token = token;
  }

  /** Reads {@code HOST:PORT}, or an http(s) URL with any path prefix. */
  static URI parseAddress(String text) {
    String address = text.strip();
    // None of these is quoted back, since they are where a secret would be.
    if (address.matches("(?s).*[@?#].*")) {
      throw new IllegalArgumentException(
          "has a user name, query or fragment (expected: none; a token goes in --token-file)");
    }
    String complaint =
        text + " (expected: HOST:PORT, or an http(s) URL such as http://afterack:9480)";
    try {
      URI uri =
          new URI((address.contains("://") ? "" : "http://") + address.replaceFirst("/*$", "/"));
      if (uri.getHost() == null
          || !uri.getScheme().matches("(?i)https?")
          || uri.getPort() == 0
          || uri.getPort() > 65_535
          || (uri.getPort() < 0 && !address.contains("://"))) {
        throw new IllegalArgumentException(complaint);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(complaint, e);
    }
  }

  @Override
  public GateAnswer ask(String gate, Map<String, List<String>> parameters, Duration patience)
      throws IOException, InterruptedException {
    // A load balancer on the way might retry a 503, or take the server out of rotation for it.
    StringBuilder query = new StringBuilder("?always200=true");
    parameters.forEach(
        (name, values) ->
            values.forEach(
                value ->
                    query
                        .append('&')
                        .append(name)
                        .append('=')
                        .append(URLEncoder.encode(value, StandardCharsets.UTF_8))));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + "gates/" + gate + query));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<byte[]> response = send(request.build(), patience);
    int status = response.statusCode();
    JsonNode body = jsonOf(response.body());
    if (status == 200) {
      return GateJson.read(body)
          .orElseThrow(
              () ->
                  new BadInputException(
                      base + " gave no gate's answer (expected: the address of afterack serve)"));
    }
    String refusal = base + " answered " + status + detailOf(body);
    if (status >= 500 || status == 429 || status == 408) {
      throw new IOException(refusal);
    }
    throw new BadInputException(refusal + hint(status));
  }

  /** The client's own timeout ends with the headers, so a body that stalls would outlast it. */
  private HttpResponse<byte[]> send(HttpRequest request, Duration patience)
      throws IOException, InterruptedException {
    Future<HttpResponse<byte[]>> response =
        client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    try {
      return response.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException(base + " did not answer in time", e);
    } catch (ExecutionException e) {
      throw new IOException(base + " cannot be reached: " + describe(e), e);
    } finally {
      response.cancel(true);
    }
  }

  private String describe(ExecutionException failure) {
    String why = "the connection failed";
    for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        throw new BadInputException(
            base
                + ": "
                + cause.getMessage()
                + " (expected: a certificate for that name that Java trusts)");
      } else if (cause instanceof UnresolvedAddressException) {
        why = "its name does not resolve";
      } else if (cause.getMessage() != null) {
        why = withoutToken(cause.getMessage());
      }
    }
    return why;
  }

  private String hint(int status) {
    if (status == 401) {
      return token == null
          ? " Give it in --token-file or AFTERACK_TOKEN."
          : " The one that was sent is not it.";
    }
    return status < 400 || status == 404
        ? " (expected: the address of afterack serve, with its path prefix if any)"
        : "";
  }

  private String detailOf(JsonNode problem) {
    String detail = withoutToken(problem.path("detail").asText());
    return detail.isEmpty()
        ? ""
        : ": " + detail.substring(0, Math.min(detail.length(), MAX_DETAIL));
  }

  /** Something on the way may quote the request's headers. */
  private String withoutToken(String text) {
    return token == null ? text : text.replace(token, "***");
  }

  private static JsonNode jsonOf(byte[] body) {
    try {
      return MAPPER.readTree(body);
    } catch (IOException e) {
      return MAPPER.missingNode();
    }
  }
}
