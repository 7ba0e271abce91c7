package dev.afterack.server.history;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.mvstore.MVStore;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The connections to a migrated database. */
final class Database implements AutoCloseable {
  private static final int CONNECTIONS = 4;
  private static final Duration CONNECTION_WAIT = Duration.ofSeconds(5);

  static {
    // After a failed write, H2 can spin for good in registerVersionUsage. Its assertion there ends
    // the loop with an error, so that the write is retried.
    MVStore.class.getClassLoader().setClassAssertionStatus(MVStore.class.getName(), true);
  }

  private final HikariDataSource pool;
  private final Jdbi jdbi;
  private final DataSource source;

  /** What this process's sessions are called in PostgreSQL; null on H2. */
  private final @Nullable String sessionName;

  private final @Nullable DataDirectory directory;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Database(
      DataSource source, @Nullable DataDirectory directory, @Nullable String sessionName) {
    this.source = source;
    this.sessionName = sessionName;
    HikariConfig config = new HikariConfig();
    config.setDataSource(source);
    config.setPoolName("afterack-history");
    config.setMaximumPoolSize(CONNECTIONS);
    config.setConnectionTimeout(CONNECTION_WAIT.toMillis());
    // H2 closes with its last connection, so one stays for good.
    config.setMinimumIdle(1);
    config.setMaxLifetime(0);
    if (sessionName != null) {
      config.setConnectionInitSql(Postgres.LIMIT_STATEMENTS);
    }
    this.pool = new HikariDataSource(config);
    this.jdbi = Jdbi.create(pool);
    this.directory = directory;
  }

  static Database open(StoreSettings settings) {
    return settings.url() == null ? embedded(settings.dataDir()) : at(settings.url(), settings);
  }

  @Nullable String sessionName() {
    return sessionName;
  }

  /** A connection outside the pool. */
  Connection connect() throws SQLException {
    return source.getConnection();
  }

  <T> T read(Function<Handle, T> query) {
    try {
      return jdbi.withHandle(query::apply);
    } catch (JdbiException | AssertionError e) {
      throw new StoreException("History cannot be read: " + Failures.cause(e), e);
    }
  }

  /** Runs one transaction, and returns once it is on the disk. */
  void write(Consumer<Handle> transaction) {
    try {
      if (sessionName == null) {
        writeToH2(transaction);
      } else {
        writeToPostgres(transaction);
      }
    } catch (RuntimeException e) {
      // After a failed write H2 stays shut until it is opened anew.
      pool.getHikariPoolMXBean().softEvictConnections();
      throw e;
    }
  }

  /** One at a time, since a write that fails closes the other sessions under their threads. */
  private synchronized void writeToH2(Consumer<Handle> transaction) {
    try (Handle sql = jdbi.open()) {
      sql.useTransaction(transaction::accept);
      sync(sql);
    } catch (AssertionError e) {
      throw new StoreException("H2 closed the file during a write");
    }
  }

  private void writeToPostgres(Consumer<Handle> transaction) {
    try (Handle sql = jdbi.open()) {
      sql.useTransaction(
          locked -> {
            // Nobody expels a process that vanishes with the lock and no lease, and a new one
            // needs the lock before it can expel.
            locked.execute("SET LOCAL idle_in_transaction_session_timeout = '20s'");
            // Writers take turns, so that none can deadlock or insert what another just did.
            locked.execute("SELECT 1 FROM counter WHERE name = 'transition' FOR UPDATE");
            transaction.accept(locked);
          });
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      pool.close();
      if (directory != null) {
        directory.close();
      }
    }
  }

  /** H2 delays writing a commit. Turning the delay off would also stop its compaction. */
  private static void sync(Handle sql) {
    sql.execute("CHECKPOINT");
    // A checkpoint does not wait for a write that H2's background thread has begun. This does.
    file(sql).ifPresent(file -> file.executeFilestoreOperation(() -> {}));
    sql.execute("CHECKPOINT SYNC");
  }

  private static Optional<MVStore> file(Handle sql) {
    try {
      return HistoryFile.behind(sql.getConnection());
    } catch (SQLException e) {
      throw new StoreException("History cannot be written: " + Failures.cause(e), e);
    }
  }

  private static Database embedded(Path dataDir) {
    DataDirectory directory = DataDirectory.lock(dataDir);
    try {
      return new Database(directory.prepare(), directory, null);
    } catch (IOException | SQLException | RuntimeException e) {
      directory.close();
      throw Failures.opening(directory.file().toString(), e);
    }
  }

  private static Database at(String url, StoreSettings settings) {
    if (url.startsWith(Postgres.SCHEME)) {
      String name = "afterack-" + UUID.randomUUID();
      return migrated(
          Postgres.source(url, settings, name), Postgres.patientSource(url, settings, name), name);
    }
    if (!url.startsWith("jdbc:h2:")) {
      // The rest of a URL may hold a password.
      String scheme = url.replaceFirst("(?s)^((?:jdbc:)?\\w{1,20}:)?.*", "$1");
      throw new StoreException(
          "store.url: "
              + scheme
              + "... (expected: a jdbc:postgresql: or jdbc:h2: URL, or none for a file under --data; no other database is supported)");
    }
    JdbcDataSource source = new JdbcDataSource();
    boolean hasDelay = url.toUpperCase(Locale.ROOT).contains(";WRITE_DELAY=");
    source.setURL(hasDelay ? url : url + HistoryFile.NO_EARLY_SAVES);
    source.setUser(Objects.requireNonNullElse(settings.user(), ""));
    source.setPassword(Objects.requireNonNullElse(settings.password(), ""));
    return migrated(source, source, null);
  }

  private static Database migrated(
      DataSource source, DataSource patient, @Nullable String sessionName) {
    String place = "at store.url";
    try (Connection keptOpen = source.getConnection()) {
      int version = Schema.version(source, place);
      if (sessionName == null ? keptOpen.isReadOnly() : Postgres.isReadOnly(keptOpen)) {
        throw Failures.refused(
            place, "is read-only. Name a database that takes writes, not a standby.");
      }
      if (version < Schema.VERSION) {
        Schema.migrate(patient, place);
      }
      return new Database(source, null, sessionName);
    } catch (SQLException | RuntimeException e) {
      throw Failures.opening(place, e);
    }
  }
}
