package dev.afterack.server.history;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where history is kept, and for how long.
 *
 * @param url a JDBC URL; null for an H2 file under {@code dataDir}
 */
public record StoreSettings(
    Path dataDir,
    @Nullable String url,
    @Nullable String user,
    @Nullable String password,
    Duration retention) {
  /** Leaves out the password, and the URL, which may hold one. */
  @Override
  public String toString() {
    return "StoreSettings[dataDir=" + dataDir + ", retention=" + retention + "]";
  }
}
