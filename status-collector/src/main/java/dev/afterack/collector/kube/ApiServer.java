package dev.afterack.collector.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * All that goes to or through the API server. Answers are read as plain JSON, since only a few
 * fields of a pod are kept.
 */
final class ApiServer implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int UNAUTHORIZED = 401;
  private static final int FORBIDDEN = 403;
  private static final int MAX_RETRY_SECONDS = 60;

  /** A kubelet refuses in plain text, which the API server passes on under the same status. */
  private static final Pattern KUBELETS_WORDS =
      Pattern.compile(
          "Unauthorized|pod does not exist|(Forbidden|Authorization error) \\(user=.*\\)");

  private final Session session;
  private final ByteBudget budget;
  private final LongAdder bytes = new LongAdder();

  /** What RBAC must allow for a request. A null namespace stands for all. */
  record Right(String verb, String resource, @Nullable String namespace) {
    @Override
    public String toString() {
      return verb
          + " "
          + resource
          + (namespace == null ? " in all namespaces" : " in namespace " + namespace);
    }
  }

  ApiServer(Session session, ByteBudget budget) {
    this.session = session;
    this.budget = budget;
  }

  /** Counts payload of a port-forward, in either direction. */
  void count(ByteBudget.Account account, long payloadBytes) {
    bytes.add(payloadBytes);
    account.count(payloadBytes);
  }

  private void count(long payloadBytes) {
    bytes.add(payloadBytes);
    budget.overhead(payloadBytes);
  }

  long bytes() {
    return bytes.sum();
  }

  JsonNode get(String path, Right right) throws InterruptedException {
    return send(request(path), right);
  }

  void patch(String path, JsonNode patch, Right right) throws InterruptedException {
    String body = patch.toString();
    count(body.length());
    send(request(path).patch("application/strategic-merge-patch+json", body), right);
  }

  /**
   * Reads a watch until the server ends it, and throws if that is not within the limit.
   *
   * @param onOpen is run once the server has accepted it, before any event
   */
  void watch(String path, Right right, Duration limit, Runnable onOpen, Consumer<JsonNode> onEvent)
      throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    HttpRequest request = request(path).build();
    Chunks chunks = new Chunks();
    HttpResponse<AsyncBody> response =
        await(
            session.client().consumeBytes(request, (buffers, body) -> chunks.add(buffers)), limit);
    AsyncBody body = response.body();
    try {
      var unused = body.done().whenComplete((done, error) -> chunks.end(error));
      if (response.isSuccessful()) {
        onOpen.run();
      }
      for (byte[] line; (line = chunks.nextLine(body::consume, deadline)) != null; ) {
        count(line.length + 1L);
        if (!response.isSuccessful()) {
          throw refusal(response, line, right);
        }
        onEvent.accept(JSON.readTree(line));
      }
      if (!response.isSuccessful()) {
        throw refusal(response, new byte[0], right);
      }
    } catch (IOException | TimeoutException e) {
      throw unreachable(e);
    } finally {
      if (!body.done().isDone()) {
        body.cancel();
      }
    }
  }

  /** Does not block. It fails with a {@link KubeException}. */
  CompletableFuture<WebSocket> connect(
      String path, String protocol, Right right, WebSocket.Listener listener) {
    return session
        .client()
        .newWebSocketBuilder()
        .uri(URI.create(session.server() + path))
        .subprotocol(protocol)
        .connectTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
        .buildAsync(listener)
        .exceptionally(
            error -> {
              for (Throwable cause : Throwables.getCausalChain(error)) {
                if (cause instanceof WebSocketHandshakeException refused) {
                  byte[] said =
                      refused.getCause()
                                  instanceof io.vertx.core.http.UpgradeRejectedException rejected
                              && rejected.getBody() != null
                          ? rejected.getBody().getBytes()
                          : new byte[0];
                  String words = new String(said, StandardCharsets.UTF_8).strip();
                  throw KUBELETS_WORDS.matcher(words).matches()
                      ? new KubeException(
                          "The node's kubelet refuses the API server: "
                              + KubeException.quote(words)
                              + ".")
                      : refusal(refused.getResponse(), said, right);
                }
              }
              throw unreachable(error);
            });
  }

  private HttpRequest.Builder request(String path) {
    session.refresh();
    return session
        .client()
        .newHttpRequestBuilder()
        .uri(session.server() + path)
        .header("Accept", "application/json");
  }

  private JsonNode send(HttpRequest.Builder request, Right right) throws InterruptedException {
    request.timeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    HttpResponse<byte[]> response =
        await(session.client().sendAsync(request.build(), byte[].class), TIMEOUT);
    byte[] body = Objects.requireNonNullElse(response.body(), new byte[0]);
    count(body.length);
    if (!response.isSuccessful()) {
      throw refusal(response, body, right);
    }
    try {
      return JSON.readTree(body);
    } catch (IOException e) {
      throw new KubeException(described() + " does not answer in JSON. Is that its address?");
    }
  }

  private <T> T await(CompletableFuture<T> answer, Duration limit) throws InterruptedException {
    try {
      return answer.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw unreachable(e);
    } finally {
      answer.cancel(true);
    }
  }

  private KubeException refusal(HttpResponse<?> response, byte[] body, Right right) {
    int status = response.code();
    String said = reasonIn(body);
    // A certificate from an authority that the server does not name is not sent at all.
    if (status == UNAUTHORIZED || (status == FORBIDDEN && said.contains("system:anonymous"))) {
      session.doubt();
      return new KubeException(
          status,
          described()
              + " rejects the credentials. Have they expired, or are they for another cluster?");
    }
    if (status == FORBIDDEN) {
      return new KubeException(
          status,
          "RBAC must allow Afterack to "
              + right
              + ", and "
              + described().replaceFirst("T", "t")
              + " forbids it"
              + said
              + ".");
    }
    return new KubeException(
        status,
        described() + " answered " + status + " when asked to " + right + said + ".",
        retryAfter(response));
  }

  private static Duration retryAfter(HttpResponse<?> response) {
    return response.headers().entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase("Retry-After"))
        .flatMap(header -> header.getValue().stream())
        .filter(value -> value.matches("[0-9]{1,9}"))
        .map(value -> Duration.ofSeconds(Math.min(Long.parseLong(value), MAX_RETRY_SECONDS)))
        .findFirst()
        .orElse(Duration.ZERO);
  }

  private static String reasonIn(byte[] status) {
    try {
      String message = JSON.readTree(status).path("message").asText();
      return message.isEmpty() ? "" : ": " + KubeException.quote(message);
    } catch (IOException notAStatus) {
      return "";
    }
  }

  private KubeException unreachable(Throwable error) {
    List<Throwable> chain = Throwables.getCausalChain(error);
    if (chain.stream().anyMatch(SSLException.class::isInstance)) {
      session.doubt();
    }
    Throwable root = Throwables.getRootCause(error);
    return new KubeException(
        root instanceof TimeoutException
            ? described() + " has stopped answering."
            : described()
                + " cannot be reached: "
                + KubeException.quote(
                    Objects.requireNonNullElse(root.getMessage(), root.toString()))
                + ".");
  }

  private String described() {
    return "The Kubernetes API server at " + session.server().replaceFirst("//[^/]*@", "//");
  }

  @Override
  public void close() {
    session.close();
  }
}
