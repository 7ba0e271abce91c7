package dev.afterack.server.config;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the running service stands to its config file.
 *
 * @param loadedAt when the config in use was read
 * @param error why the latest reload was refused; null if it was not
 * @param restartNeeded the keys that have changed in the file, and apply only at a start
 */
public record ReloadStatus(Instant loadedAt, @Nullable String error, List<String> restartNeeded) {}
