package dev.afterack.server.fleet;

import dev.afterack.model.Word;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How the latest read of one source went.
 *
 * @param proxy the id of the proxy behind an admin address
 * @param error why the latest read failed; null if it did not
 */
public record SourceStatus(
    Kind kind,
    String address,
    @Nullable String proxy,
    @Nullable String error,
    @Nullable Instant lastSuccessAt) {
  /** The kinds of source. */
  public enum Kind implements Word {
    TARGETS_FILE,
    KUBERNETES,
    CSDS,
    ISTIOD,
    ADMIN
  }

  public boolean ok() {
    return error == null && lastSuccessAt != null;
  }

  /** Whether its first read has yet to end. */
  public boolean awaited() {
    return error == null && lastSuccessAt == null;
  }
}
