package dev.afterack.server.history;

import java.nio.file.Path;
import java.time.Duration;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;

/** Tests that hold for every database. They run on H2 unless a subclass names another. */
abstract class OnAnyDatabase {
  @TempDir Path directory;

  /** Null for H2. */
  @Nullable String url() {
    return null;
  }

  final StoreSettings settings() {
    return settings(Examples.RETENTION);
  }

  final StoreSettings settings(Duration retention) {
    return new StoreSettings(
        directory, url(), PostgresServer.USER, PostgresServer.PASSWORD, retention);
  }

  final Handle openSql() {
    String url = url();
    return url == null
        ? Jdbi.open("jdbc:h2:" + directory.resolve("history"))
        : PostgresServer.open(url);
  }
}
