package dev.afterack.server.history;

import com.google.common.collect.Lists;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Finds rows by keys that were read beforehand. H2 runs an {@code IN (SELECT …)} again for every
 * row once the table changes, whether by that very statement or by another connection.
 */
final class Keys {
  private static final int PER_STATEMENT = 500;

  private Keys() {}

  static <K> List<List<K>> inBatches(List<K> keys) {
    return Lists.partition(keys, PER_STATEMENT);
  }

  /** Returns how many rows it deleted. */
  static int delete(Handle sql, String table, String column, List<?> keys) {
    String statement = "DELETE FROM " + table + " WHERE " + column + " IN (<keys>)";
    return inBatches(keys).stream()
        .mapToInt(some -> sql.createUpdate(statement).bindList("keys", some).execute())
        .sum();
  }
}
