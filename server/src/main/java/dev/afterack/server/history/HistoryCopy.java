package dev.afterack.server.history;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** Copies the H2 store of a data directory into an empty PostgreSQL one, ids and all. */
public final class HistoryCopy {
  /** All but {@code counter}, which is never empty, and what only running replicas use. */
  static final List<String> TABLES =
      List.of(
          "transition",
          "keepsake",
          "heartbeat",
          "contents",
          "last_good",
          "alert_state",
          "alert_outbox",
          "silence");

  private static final int ROWS_PER_BATCH = 500;
  private static final int CHARACTERS_PER_BATCH = 4 << 20;

  private HistoryCopy() {}

  /**
   * Copies in one transaction, from {@code settings.dataDir()} to {@code settings.url()}.
   *
   * @return the number of rows, by table
   * @throws StoreException with a message for the user
   */
  public static Map<String, Long> run(StoreSettings settings) {
    if (settings.url() == null || !settings.url().startsWith(Postgres.SCHEME)) {
      throw new StoreException(
          "store.url: not PostgreSQL (expected: the jdbc:postgresql: URL to copy into)");
    }
    Path file = DataDirectory.fileIn(settings.dataDir());
    if (!Files.isRegularFile(file)) {
      throw Failures.refused(file.toString(), "does not exist. Name its directory with --data.");
    }
    Map<String, Long> rows = new LinkedHashMap<>();
    try (Database from =
            Database.open(
                new StoreSettings(settings.dataDir(), null, null, null, settings.retention()));
        Database to = Database.open(settings)) {
      to.write(
          target -> {
            requireEmpty(target);
            target.execute("DELETE FROM counter");
            from.read(source -> copy("counter", source, target));
            TABLES.forEach(table -> rows.put(table, from.read(sql -> copy(table, sql, target))));
          });
    } catch (JdbiException e) {
      throw new StoreException("The copy did not finish: " + Failures.cause(e), e);
    }
    return rows;
  }

  private static void requireEmpty(Handle target) {
    for (String table : TABLES) {
      if (target.select("SELECT 1 FROM " + table + " LIMIT 1").mapToMap().findOne().isPresent()) {
        throw Failures.refused(
            "at store.url",
            "is not empty: its table "
                + table
                + " has rows. Nothing was copied. Use a database that Afterack has not run on.");
      }
    }
  }

  private static long copy(String table, Handle source, Handle target) {
    try (Statement select = source.getConnection().createStatement();
        ResultSet rows = select.executeQuery("SELECT * FROM " + table)) {
      List<String> columns = new ArrayList<>();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        columns.add(rows.getMetaData().getColumnName(i));
      }
      String insert =
          "INSERT INTO %s (%s) VALUES (%s)"
              .formatted(
                  table,
                  String.join(", ", columns),
                  String.join(", ", Collections.nCopies(columns.size(), "?")));
      try (PreparedStatement batch = target.getConnection().prepareStatement(insert)) {
        return pour(rows, columns.size(), batch);
      }
    } catch (SQLException e) {
      throw new StoreException("Nothing was copied. Table " + table + ": " + Failures.cause(e), e);
    }
  }

  private static long pour(ResultSet rows, int columns, PreparedStatement batch)
      throws SQLException {
    long count = 0;
    long characters = 0;
    while (rows.next()) {
      for (int i = 1; i <= columns; i++) {
        Object value = rows.getObject(i);
        characters += value instanceof String text ? text.length() : 0;
        batch.setObject(i, value);
      }
      batch.addBatch();
      if (++count % ROWS_PER_BATCH == 0 || characters > CHARACTERS_PER_BATCH) {
        batch.executeBatch();
        characters = 0;
      }
    }
    batch.executeBatch();
    return count;
  }
}
