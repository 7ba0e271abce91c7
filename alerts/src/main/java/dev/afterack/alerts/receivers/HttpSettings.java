package dev.afterack.alerts.receivers;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a receiver is reached. A user and password in its URL are sent as basic authentication.
 *
 * @param timeout for one request, from connecting to the end of the answer
 * @param caFile PEM certificates to trust in place of the JDK's
 * @param proxy an HTTP proxy's URL; null to follow {@code HTTPS_PROXY} and {@code NO_PROXY}
 */
public record HttpSettings(
    Duration timeout,
    @Nullable Path caFile,
    @Nullable Secret bearerToken,
    Map<String, Secret> headers,
    @Nullable Secret proxy) {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  /** A message takes up to three requests, and the outbox waits for a minute. */
  public static final Duration MAX_TIMEOUT = Duration.ofSeconds(20);

  public static final HttpSettings DEFAULTS =
      new HttpSettings(DEFAULT_TIMEOUT, null, null, Map.of(), null);

  private static final Set<String> OWN_HEADERS =
      Set.of(
          "connection",
          "content-length",
          "host",
          "transfer-encoding",
          "webhook-id",
          "webhook-signature",
          "webhook-timestamp");

  /** Throws {@link IllegalArgumentException} with the key and what was expected. */
  public HttpSettings {
    if (timeout.toMillis() < 1 || timeout.compareTo(MAX_TIMEOUT) > 0) {
      throw new SettingException(
          "timeout: " + timeout.toMillis() + "ms (expected: above 0 and at most 20s)");
    }
    for (String name : headers.keySet()) {
      // Not shown: a whole "Name: value" line may have been written as the name.
      if (!name.matches("[\\w!#$%&'*+.^`|~-]+")) {
        throw new SettingException("headers: a name is not valid (expected: one such as X-Team)");
      }
      if (OWN_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        throw new SettingException(
            "headers: " + name + " (expected: one that Afterack does not set)");
      }
      if (bearerToken != null && name.equalsIgnoreCase("authorization")) {
        throw new SettingException(
            "headers: " + name + " (expected: this or a bearer token, not both)");
      }
    }
    headers = Map.copyOf(headers);
  }
}
