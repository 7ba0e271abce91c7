package dev.afterack.controlplane.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks Afterack whether the config that a control plane sent is in effect.
 *
 * <pre>{@code
 * AfterackClient afterack = AfterackClient.builder(URI.create("http://afterack:9480")).build();
 *
 * cache.setSnapshot("edge-1", next);
 * afterack
 *     .awaitEffective(ResourceId.listener("web"), Wanted.intended(), Proxies.id("edge-1"), timeout)
 *     .thenAccept(outcome -> cache.setSnapshot("edge-1", outcome.isEffective() ? next : previous));
 * }</pre>
 *
 * <p>It is thread-safe and needs no closing. No method blocks on the network, so it can be used
 * from xDS callbacks.
 */
public final class AfterackClient {
  private final Endpoint endpoint;
  private final Duration silenceLimit;

  private AfterackClient(Builder builder) {
    HttpClient http =
        builder.http != null
            ? builder.http
            // With a connection to each request, cancelling one frees its place at the server.
            : HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(10))
                .build();
    endpoint = new Endpoint(builder.uri, http, builder.token);
    silenceLimit = builder.silenceLimit;
  }

  /** Takes Afterack's address, with the path prefix of any gateway in front of it. */
  public static Builder builder(URI uri) {
    boolean isHttp =
        "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
    if (uri.toString().contains("@") || uri.getRawQuery() != null || uri.getRawFragment() != null) {
      // Not quoted, since these are where a secret would be.
      throw new IllegalArgumentException(
          "uri: has a user, query or fragment (expected: none; give a token to the builder)");
    }
    if (!isHttp || uri.getHost() == null) {
      throw new IllegalArgumentException(
          "uri: " + uri + " (expected: such as http://afterack:9480)");
    }
    return new Builder(uri);
  }

  /**
   * Waits until the wanted contents are in effect, are known to have failed, or the time is up.
   * Call it after publishing them. See {@link #await}.
   */
  public CompletableFuture<Outcome> awaitEffective(
      ResourceId resource, Wanted wanted, Proxies proxies, Duration timeout) {
    return await(Gate.effective(resource, wanted, proxies), timeout);
  }

  /**
   * Waits for a gate. Only reads of the proxies that begin after this call count. An Afterack that
   * is down, restarting or busy is tried again until the time is up.
   *
   * @return fails with {@link AfterackException} only if the request itself is refused. Cancel this
   *     very future, not one derived from it, to release the request that Afterack holds.
   */
  public CompletableFuture<Outcome> await(Gate gate, Duration timeout) {
    return GateWait.start(
        endpoint, requireNonNull(gate, "gate"), positive("timeout", timeout), silenceLimit);
  }

  /**
   * Asks a gate once. The answer is from the latest assessment, which may predate your last push.
   *
   * @return fails with {@link AfterackException} if there is no answer
   */
  public CompletableFuture<GateAnswer> ask(Gate gate) {
    return endpoint.askGate(gate.name, gate.parameters, silenceLimit);
  }

  /** Follows transitions on a daemon thread of its own, until the feed is closed. */
  public TransitionFeed subscribe(Transitions which, TransitionListener listener) {
    return TransitionFeed.start(
        endpoint,
        requireNonNull(which, "which"),
        requireNonNull(listener, "listener"),
        silenceLimit);
  }

  private static Duration positive(String name, Duration value) {
    if (requireNonNull(value, name).isNegative() || value.isZero()) {
      throw new IllegalArgumentException(name + ": " + value + " (expected: more than zero)");
    }
    // Spares every later sum from overflowing on a value that means "forever".
    return Collections.min(List.of(value, Duration.ofDays(36_500)));
  }

  @Override
  public String toString() {
    return "AfterackClient[" + endpoint + "]";
  }

  /** The options of an {@link AfterackClient}. */
  public static final class Builder {
    private final URI uri;
    private @Nullable Supplier<String> token;
    private @Nullable HttpClient http;
    private Duration silenceLimit = Duration.ofSeconds(45);

    private Builder(URI uri) {
      this.uri = uri;
    }

    public Builder token(String token) {
      requireNonNull(token, "token");
      this.token = () -> token;
      return this;
    }

    /** Reads the token for each request, so that it can be rotated. */
    public Builder tokenFile(Path file) {
      requireNonNull(file, "file");
      token =
          () -> {
            try {
              byte[] bytes = Files.readAllBytes(file);
              // PowerShell's > writes UTF-16, whose mark begins with FF or FE.
              boolean utf16 = bytes.length > 0 && (bytes[0] & 0xFE) == 0xFE;
              return new String(bytes, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8)
                  .replace("\uFEFF", "");
            } catch (IOException e) {
              throw new AfterackException(
                  401, "tokenFile: " + file + " (expected: a readable text file)");
            }
          };
      return this;
    }

    /** For your own trust store, proxy or executor. */
    public Builder httpClient(HttpClient http) {
      this.http = requireNonNull(http, "http");
      return this;
    }

    /**
     * How overdue an answer may be before its connection counts as dead. The default is 45 s: three
     * heartbeats.
     */
    public Builder silenceLimit(Duration limit) {
      silenceLimit = positive("silenceLimit", limit);
      return this;
    }

    public AfterackClient build() {
      return new AfterackClient(this);
    }
  }
}
