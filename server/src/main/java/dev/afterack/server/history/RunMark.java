package dev.afterack.server.history;

import org.jdbi.v3.core.Handle;

/**
 * A row that stands from a run's start until all its writes are stored. A process that cannot write
 * cannot record its own loss, so the next one does on finding the row. Replicas have their leases
 * for this.
 */
final class RunMark {
  private RunMark() {}

  static boolean stands(Handle sql) {
    return sql.select("SELECT 1 FROM counter WHERE name = 'running'")
        .mapToMap()
        .findOne()
        .isPresent();
  }

  static void set(Handle sql) {
    if (!stands(sql)) {
      sql.execute("INSERT INTO counter (name, last_id) VALUES ('running', 0)");
    }
  }

  static void clear(Handle sql) {
    sql.execute("DELETE FROM counter WHERE name = 'running'");
  }
}
