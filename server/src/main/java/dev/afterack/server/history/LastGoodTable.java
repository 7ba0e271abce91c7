package dev.afterack.server.history;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The SQL for last good contents. */
final class LastGoodTable {
  static final int MAX_CHARACTERS_EACH = 8 << 20;
  static final long MAX_CHARACTERS = 64L << 20;

  record Unsaved(Content content, @Nullable String version, Instant replacedAt) {}

  private LastGoodTable() {}

  static String slot(String proxyId, ResourceKey key) {
    return Columns.digest(proxyId.length() + ":" + proxyId + key);
  }

  /** Safe to repeat. */
  static void save(Handle sql, Map<String, Unsaved> bySlot) {
    Set<Content> saved = new HashSet<>();
    bySlot.forEach(
        (slot, good) -> {
          OffsetDateTime at = Columns.time(good.replacedAt());
          if (saved.add(good.content())) {
            saveContents(sql, good.content(), at);
          }
          sql.execute("DELETE FROM last_good WHERE slot = ?", slot);
          sql.createUpdate(
                  "INSERT INTO last_good (slot, digest, version, replaced_at) VALUES (?, ?, ?, ?)")
              .bind(0, slot)
              .bind(1, good.content().digest())
              .bind(2, Columns.encodeNullable(good.version()))
              .bindByType(3, at, OffsetDateTime.class)
              .execute();
        });
  }

  private static void saveContents(Handle sql, Content content, OffsetDateTime at) {
    if (sql.execute("UPDATE contents SET used_at = ? WHERE digest = ?", at, content.digest())
        == 0) {
      String body = Columns.encode(content.toString());
      if (body.length() <= MAX_CHARACTERS_EACH) {
        sql.execute(
            "INSERT INTO contents (digest, body, characters, used_at) VALUES (?, ?, ?, ?)",
            content.digest(),
            body,
            body.length(),
            at);
      }
    }
  }

  static Optional<LastGood> find(Handle sql, String proxyId, ResourceKey key) {
    return sql.select(
            "SELECT g.digest, g.version, g.replaced_at, c.body FROM last_good g JOIN contents c ON c.digest = g.digest WHERE g.slot = ?",
            slot(proxyId, key))
        .map(
            (row, context) ->
                new LastGood(
                    row.getString(1),
                    Columns.decodeNullable(row.getString(2)),
                    Columns.instant(row, 3),
                    Columns.decode(row.getString(4))))
        .findOne();
  }

  /** By proxy id. */
  static Map<String, LastGood.Pointer> pointers(Handle sql, Set<String> proxyIds, ResourceKey key) {
    Map<String, String> bySlot = new HashMap<>();
    proxyIds.forEach(id -> bySlot.put(slot(id, key), id));
    Map<String, LastGood.Pointer> pointers = new HashMap<>();
    for (List<String> slots : Keys.inBatches(List.copyOf(bySlot.keySet()))) {
      sql.createQuery(
              "SELECT slot, digest, version, replaced_at FROM last_good WHERE slot IN (<slots>)")
          .bindList("slots", slots)
          .map(
              (row, context) ->
                  Map.entry(
                      row.getString(1),
                      new LastGood.Pointer(
                          row.getString(2),
                          Columns.decodeNullable(row.getString(3)),
                          Columns.instant(row, 4))))
          .forEach(found -> pointers.put(bySlot.get(found.getKey()), found.getValue()));
    }
    return pointers;
  }

  /**
   * Drops what is too old, and the oldest contents beyond the budget. Returns whether more is left.
   */
  static boolean expire(Handle sql, Instant cutoff, long maxCharacters, int limit) {
    List<String> digests =
        sql.select(
                """
            SELECT digest FROM
              (SELECT digest, used_at, SUM(characters) OVER (ORDER BY used_at DESC, digest) AS with_newer
                FROM contents) sized
              WHERE used_at < ? OR with_newer > ? LIMIT ?
            """,
                Columns.time(cutoff),
                maxCharacters,
                limit)
            .mapTo(String.class)
            .list();
    List<String> slots =
        sql.select(
                "SELECT slot FROM last_good WHERE replaced_at < ? LIMIT ?",
                Columns.time(cutoff),
                limit)
            .mapTo(String.class)
            .list();
    Keys.delete(sql, "contents", "digest", digests);
    Keys.delete(sql, "last_good", "slot", slots);
    return digests.size() == limit || slots.size() == limit;
  }
}
