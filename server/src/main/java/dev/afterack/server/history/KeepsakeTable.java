package dev.afterack.server.history;

import dev.afterack.model.Keepsake;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultBearing;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SQL for keepsakes. */
final class KeepsakeTable {
  private static final Logger LOG = LoggerFactory.getLogger(KeepsakeTable.class);

  private static final String SELECT = "SELECT source_key, proxy_id, body FROM keepsake";

  private KeepsakeTable() {}

  static Map<String, StoredProxy> load(Handle sql) {
    return read(sql.createQuery(SELECT));
  }

  /** On PostgreSQL alone. */
  static Map<String, StoredProxy> load(Handle sql, Collection<String> sourceKeys) {
    return read(
        sql.select(
            SELECT + " WHERE source_digest = ANY (string_to_array(?, ','))",
            sourceKeys.stream().map(Columns::digest).collect(Collectors.joining(","))));
  }

  /** Whether some replica polls a source. */
  static Predicate<String> leased(Handle sql) {
    Set<String> digests = sql.select("SELECT source_digest FROM lease").mapTo(String.class).set();
    return sourceKey -> digests.contains(Columns.digest(sourceKey));
  }

  private static Map<String, StoredProxy> read(ResultBearing rows) {
    return rows.reduceResultSet(
        new HashMap<String, StoredProxy>(),
        (stored, row, context) -> {
          Optional<Keepsake> keepsake = KeepsakeJson.read(Columns.decode(row.getString("body")));
          if (keepsake.isPresent()) {
            stored.put(
                Columns.decode(row.getString("source_key")),
                new StoredProxy(Columns.decode(row.getString("proxy_id")), keepsake.get()));
          } else {
            LOG.warn("What was stored about one proxy cannot be read; its findings start afresh.");
          }
          return stored;
        });
  }

  static void save(Handle sql, String sourceKey, String proxyId, Keepsake keepsake) {
    delete(sql, sourceKey);
    sql.execute(
        "INSERT INTO keepsake (source_digest, source_key, proxy_id, body) VALUES (?, ?, ?, ?)",
        Columns.digest(sourceKey),
        Columns.encode(sourceKey),
        Columns.encode(proxyId),
        Columns.encode(KeepsakeJson.write(keepsake)));
  }

  /** Writes no row if the id is the stored one. */
  static void rename(Handle sql, String sourceKey, String proxyId) {
    String id = Columns.encode(proxyId);
    sql.execute(
        "UPDATE keepsake SET proxy_id = ? WHERE source_digest = ? AND proxy_id <> ?",
        id,
        Columns.digest(sourceKey),
        id);
  }

  static void delete(Handle sql, String sourceKey) {
    sql.execute("DELETE FROM keepsake WHERE source_digest = ?", Columns.digest(sourceKey));
  }

  /**
   * Notes which sources are no longer watched, and drops those unwatched since before the cutoff.
   * Absence is marked, not presence, so that a quiet fleet writes nothing.
   *
   * @return how many rows changed, at most {@code limit}
   */
  static int expire(Handle sql, Predicate<String> watched, Instant now, Instant cutoff, int limit) {
    record Row(String digest, String sourceKey, @Nullable OffsetDateTime unwatchedSince) {}
    List<Row> rows =
        sql.createQuery("SELECT source_digest, source_key, unwatched_since FROM keepsake")
            .map(
                (row, context) ->
                    new Row(
                        row.getString(1),
                        Columns.decode(row.getString(2)),
                        row.getObject(3, OffsetDateTime.class)))
            .list();
    int changed = 0;
    for (int i = 0; i < rows.size() && changed < limit; i++) {
      Row row = rows.get(i);
      OffsetDateTime since = row.unwatchedSince();
      if (watched.test(row.sourceKey())) {
        if (since != null) {
          changed +=
              sql.execute(
                  "UPDATE keepsake SET unwatched_since = NULL WHERE source_digest = ?",
                  row.digest());
        }
      } else if (since == null) {
        changed +=
            sql.execute(
                "UPDATE keepsake SET unwatched_since = ? WHERE source_digest = ?",
                Columns.time(now),
                row.digest());
      } else if (since.toInstant().isBefore(cutoff)) {
        changed += sql.execute("DELETE FROM keepsake WHERE source_digest = ?", row.digest());
      }
    }
    return changed;
  }
}
