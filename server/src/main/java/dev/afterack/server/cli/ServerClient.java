package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.json.Json;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Talks to a running {@code afterack serve}. Redirects are not followed. */
final class ServerClient {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final int MAX_DETAIL = 1_000;

  private final HttpClient client;
  private final URI base;
  private final @Nullable String token;

  ServerClient(URI base, @Nullable String token, @Nullable SSLContext trust) {
    HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    this.client = (trust == null ? builder : builder.sslContext(trust)).build();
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

  /** Adds parameters to a path. */
  static String withQuery(String path, Map<String, List<String>> parameters) {
    StringJoiner query = new StringJoiner("&", path + "?", "").setEmptyValue(path);
    parameters.forEach(
        (name, values) ->
            values.forEach(
                value -> query.add(name + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8))));
    return query.toString();
  }

  /** The first page of a list, with the items of all pages. */
  JsonNode list(String path, Map<String, List<String>> filters)
      throws IOException, InterruptedException {
    Map<String, List<String>> parameters = new LinkedHashMap<>(filters);
    parameters.put("limit", List.of("1000"));
    ObjectNode all = null;
    while (true) {
      JsonNode page = exchange("GET", withQuery(path, parameters), null, PATIENCE);
      if (!(page.path("items") instanceof ArrayNode items)) {
        throw notAfterack("list");
      }
      all =
          all == null
              ? (ObjectNode) page
              : all.set("items", all.withArrayProperty("items").addAll(items));
      if (!page.path("next").isTextual()) {
        return all.putNull("next");
      }
      parameters.put("cursor", List.of(page.path("next").asText()));
    }
  }

  /** Changes something that has an id, and returns it. */
  JsonNode write(String method, String path, @Nullable JsonNode body)
      throws IOException, InterruptedException {
    JsonNode answer = exchange(method, path, body, PATIENCE);
    if (!answer.has("id")) {
      throw notAfterack("confirmation");
    }
    return answer;
  }

  BadInputException notAfterack(String wanted) {
    return new BadInputException(
        base + " gave no " + wanted + " (expected: the address of afterack serve)");
  }

  /**
   * Returns the JSON of a successful answer.
   *
   * @throws IOException if asking again may help
   * @throws BadInputException if it will not
   */
  JsonNode exchange(String method, String path, @Nullable JsonNode content, Duration patience)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path));
    if (content != null) {
      request
          .header("Content-Type", "application/json")
          .method(method, HttpRequest.BodyPublishers.ofString(Json.compact(content)));
    } else if (!method.equals("GET")) {
      request.method(method, HttpRequest.BodyPublishers.noBody());
    }
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<byte[]> response = send(request.build(), patience);
    int status = response.statusCode();
    JsonNode body = jsonOf(response.body());
    if (status == 200 || status == 201) {
      return body;
    }
    String refusal = base + " answered " + status + detailOf(body);
    if (status >= 500 || status == 429 || status == 408) {
      throw new IOException(refusal);
    }
    boolean onlyTheItemIsAbsent = status == 404 && method.equals("DELETE") && body.has("detail");
    throw new BadInputException(refusal + (onlyTheItemIsAbsent ? "" : hint(status)));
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
                + " (expected: a certificate for that name that Java or --ca-file trusts)");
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
