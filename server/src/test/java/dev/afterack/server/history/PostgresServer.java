package dev.afterack.server.history;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.afterack.samples.testbed.PostgresProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * A real PostgreSQL on loopback, from this machine's installation. Where there is none, the test is
 * skipped, or fails in CI.
 */
public final class PostgresServer implements AutoCloseable {
  public static final String USER = PostgresProcess.USER;
  public static final String PASSWORD = PostgresProcess.PASSWORD;
  private static @Nullable PostgresServer shared;

  private final PostgresProcess process;
  private final AtomicInteger databases = new AtomicInteger();

  private PostgresServer() throws IOException {
    Optional<Path> programs = PostgresProcess.findPrograms();
    if (programs.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(PostgresProcess.ABSENT);
    }
    process = new PostgresProcess(programs.orElseGet(() -> abort(PostgresProcess.ABSENT)));
  }

  /** The one for all tests of this JVM, which ends with it. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      try {
        shared = new PostgresServer();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** Returns the JDBC URL of an empty database. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    try (Handle sql = open(url("postgres"))) {
      sql.execute("CREATE DATABASE " + name);
    }
    return url(name);
  }

  public String url(String database) {
    return process.url(database);
  }

  /** The {@code store} line of a config file. */
  public String config(String url) {
    return process.config(url);
  }

  public static Handle open(String url) {
    return Jdbi.open(url, USER, PASSWORD);
  }

  /** Takes a database down: its sessions end, and it refuses new ones. */
  public void shut(String url) {
    try (Handle sql = open(url("postgres"))) {
      sql.execute("ALTER DATABASE " + nameIn(url) + " ALLOW_CONNECTIONS false");
      sql.execute(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = ?", nameIn(url));
    }
  }

  public void reopen(String url) {
    try (Handle sql = open(url("postgres"))) {
      sql.execute("ALTER DATABASE " + nameIn(url) + " ALLOW_CONNECTIONS true");
    }
  }

  @Override
  public void close() {
    process.close();
  }

  private static String nameIn(String url) {
    return url.substring(url.lastIndexOf('/') + 1);
  }
}
