package dev.afterack.collector.credentials;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What Afterack shows to a source, and asks of it.
 *
 * @param tls null to leave it to the address
 */
public record Credentials(
    @Nullable Tls tls, @Nullable HeaderSecret bearerToken, Map<String, HeaderSecret> headers) {
  public static final Credentials NONE = new Credentials(null, null, Map.of());

  private static final Set<String> FRAMING =
      Set.of("connection", "content-length", "expect", "te", "transfer-encoding", "upgrade");

  /** Throws {@link IllegalArgumentException} for a header that cannot be sent. */
  public Credentials {
    for (String name : headers.keySet()) {
      // Not shown: a whole "Name: value" line may have been written as the name.
      if (!name.matches("[\\w!#$%&'*+.^`|~-]+")) {
        throw new IllegalArgumentException("a name is not valid (expected: one such as X-Team)");
      }
      if (FRAMING.contains(name.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException(
            name + " (expected: one that HTTP does not need itself)");
      }
      if (bearerToken != null && name.equalsIgnoreCase("authorization")) {
        throw new IllegalArgumentException(name + " (expected: this or a bearer token, not both)");
      }
    }
    headers = Map.copyOf(headers);
  }

  /** Hands over each header with its present value. It never blocks. */
  public void forEachHeader(BiConsumer<String, String> request) {
    headers.forEach((name, value) -> request.accept(name, value.reveal()));
    if (bearerToken != null) {
      request.accept("Authorization", "Bearer " + bearerToken.reveal());
    }
  }
}
