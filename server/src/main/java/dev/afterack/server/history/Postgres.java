package dev.afterack.server.history;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** All that touches PostgreSQL's driver, so that a process on H2 never loads it. */
final class Postgres {
  static final String SCHEME = "jdbc:postgresql:";

  private static final int CONNECT_SECONDS = 5;
  private static final int ANSWER_SECONDS = 60;

  /**
   * A statement that only the driver gave up on would go on, and each retry would add a session.
   */
  static final String LIMIT_STATEMENTS = "SET statement_timeout = '" + (ANSWER_SECONDS - 5) + "s'";

  /** The driver logs a URL that it cannot parse, password and all. */
  private static final java.util.logging.Logger DRIVER_LOG =
      java.util.logging.Logger.getLogger("org.postgresql");

  private Postgres() {}

  /** Its sessions go by {@code name}, so that other replicas can end them. */
  static DataSource source(String url, StoreSettings settings, String name) {
    DRIVER_LOG.setLevel(java.util.logging.Level.OFF);
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setLoginTimeout(2 * CONNECT_SECONDS);
    source.setSocketTimeout(ANSWER_SECONDS);
    source.setTcpKeepAlive(true);
    source.setReWriteBatchedInserts(true);
    source.setLogServerErrorDetail(false);
    try {
      if (url.replaceFirst("(?s)\\?.*", "").contains("@")) {
        throw new IllegalArgumentException("a login before the host");
      }
      source.setUrl(url);
    } catch (IllegalArgumentException quotesTheUrl) {
      throw new StoreException(
          "store.url: jdbc:postgresql:... (expected: jdbc:postgresql://HOST:PORT/DATABASE, with the"
              + " login in store.user and store.passwordFile)");
    }
    if (settings.user() != null) {
      source.setUser(settings.user());
    }
    if (settings.password() != null) {
      source.setPassword(settings.password());
    }
    source.setApplicationName(name);
    return source;
  }

  /** For migrations, which take as long as the history is large. */
  static DataSource patientSource(String url, StoreSettings settings, String name) {
    PGSimpleDataSource source = (PGSimpleDataSource) source(url, settings, name);
    source.setSocketTimeout(0);
    return source;
  }

  static boolean isReadOnly(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SHOW transaction_read_only")) {
      return row.next() && row.getString(1).equals("on");
    }
  }

  /** Null if there is nothing better to say than the driver does. */
  static @Nullable String explain(SQLException failure) {
    return switch (String.valueOf(failure.getSQLState())) {
      case "28P01" -> "refuses the user or the password.";
      case "08004" ->
          "refuses the login. Check store.user and store.passwordFile: " + Failures.cause(failure);
      case "3D000" -> "does not exist: " + Failures.cause(failure) + ". Create the database first.";
      case "42501" ->
          "does not let store.user make or use its tables: "
              + Failures.cause(failure)
              + ". Make that user the database's owner.";
      case "08001" -> "cannot be reached: " + Failures.cause(failure);
      default -> null;
    };
  }
}
