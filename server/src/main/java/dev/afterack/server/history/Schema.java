package dev.afterack.server.history;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;

/** Checks and upgrades the tables. Flyway is loaded only when there is something to migrate. */
final class Schema {
  /** The number of the newest migration. */
  static final int VERSION = 6;

  private static final String MIGRATIONS = "classpath:dev/afterack/server/history/migrations";
  private static final String FIRST_MIGRATION = "V1__history.sql";
  private static final String HISTORY_TABLE = "flyway_schema_history";

  private Schema() {}

  /**
   * The newest migration that was applied; zero if there is none.
   *
   * @throws StoreException if it is newer than this program, or another program's
   */
  static int version(DataSource source, String place) throws SQLException {
    int version = 0;
    try (Connection connection = source.getConnection();
        ResultSet tables =
            connection.getMetaData().getTables(null, connection.getSchema(), HISTORY_TABLE, null);
        Statement statement = connection.createStatement()) {
      if (tables.next()) {
        try (ResultSet row =
            statement.executeQuery(
                "SELECT \"version\", \"script\" FROM \""
                    + HISTORY_TABLE
                    + "\" WHERE \"success\" AND \"version\" IS NOT NULL ORDER BY \"installed_rank\"")) {
          while (row.next()) {
            if (version == 0 && !FIRST_MIGRATION.equals(row.getString(2))) {
              throw foreign(place);
            }
            version = Math.max(version, row.getInt(1));
          }
        }
      }
    }
    if (version > VERSION) {
      throw Failures.refused(
          place,
          "was written by a newer version of Afterack (schema "
              + version
              + "; this one knows up to "
              + VERSION
              + "). It was left as it is. Upgrade, or use another store.");
    }
    return version;
  }

  static void migrate(DataSource source, String place) {
    try {
      Flyway.configure(Schema.class.getClassLoader())
          .dataSource(source)
          .locations(MIGRATIONS)
          .failOnMissingLocations(true)
          .table(HISTORY_TABLE)
          .placeholderReplacement(false)
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw e.getErrorCode() == CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE
          ? foreign(place)
          : e;
    }
  }

  private static StoreException foreign(String place) {
    return Failures.refused(
        place,
        "holds another program's tables. It was left as it is. Give Afterack an empty database.");
  }
}
