package dev.afterack.server.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Contents that were in effect on a proxy until others replaced them.
 *
 * @param json redacted, and without fingerprints
 */
public record LastGood(String digest, @Nullable String version, Instant replacedAt, String json) {
  /** The same without the contents. */
  public record Pointer(String digest, @Nullable String version, Instant replacedAt) {}
}
