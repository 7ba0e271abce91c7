package dev.afterack.server.replicas;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * The SQL for leases. Each statement is its own transaction, so a frozen replica holds no lock
 * here, and all times are the database's.
 */
record LeaseTables(Handle sql, Duration lease) {
  private static final String EXPIRY = "clock_timestamp() + ? * INTERVAL '1 millisecond'";

  /** Returns a new epoch. */
  long join(String sessionName) {
    return sql.select(
            "INSERT INTO replica (session_name, expires_at) VALUES (?, "
                + EXPIRY
                + ") RETURNING epoch",
            sessionName,
            lease.toMillis())
        .mapTo(Long.class)
        .one();
  }

  /** Returns false if another replica has ended the lease. */
  boolean renew(long epoch) {
    return sql.execute(
            "UPDATE replica SET expires_at = " + EXPIRY + " WHERE epoch = ?",
            lease.toMillis(),
            epoch)
        == 1;
  }

  void leave(long epoch) {
    sql.execute("DELETE FROM replica WHERE epoch = ?", epoch);
  }

  /**
   * Ends the leases that have run out, and first the sessions, whose locks would be in the way.
   * Returns whether it ended any.
   */
  boolean expel(String ownSessionName) {
    int ended = 0;
    List<String> overdue =
        sql.select("SELECT session_name FROM replica WHERE expires_at < clock_timestamp()")
            .mapTo(String.class)
            .list();
    for (String name : overdue) {
      if (!name.equals(ownSessionName)) {
        sql.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ? AND usename = session_user",
            name);
      }
      ended +=
          sql.execute(
              """
          DELETE FROM replica WHERE epoch IN (SELECT epoch FROM replica
            WHERE session_name = ? AND expires_at < clock_timestamp() FOR UPDATE SKIP LOCKED)
          """,
              name);
    }
    return ended > 0;
  }

  List<Long> live() {
    return sql.select("SELECT epoch FROM replica ORDER BY epoch").mapTo(Long.class).list();
  }

  /** The owner's epoch, by digest. */
  Map<String, Long> owners() {
    return sql.select("SELECT source_digest, epoch FROM lease")
        .map((row, unused) -> Map.entry(row.getString(1), row.getLong(2)))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Returns those that no other got first. They are sorted, so that two claims cannot deadlock. */
  Set<String> claim(long epoch, Collection<String> digests) {
    return digests.isEmpty()
        ? Set.of()
        : sql.select(
                """
                INSERT INTO lease (source_digest, epoch) SELECT unnest(string_to_array(?, ',')), ?
                ON CONFLICT DO NOTHING RETURNING source_digest
                """,
                String.join(",", new TreeSet<>(digests)),
                epoch)
            .mapTo(String.class)
            .set();
  }

  void release(long epoch, Collection<String> digests) {
    sql.execute(
        "DELETE FROM lease WHERE epoch = ? AND source_digest = ANY (string_to_array(?, ','))",
        epoch,
        String.join(",", digests));
  }
}
