package dev.afterack.server.history;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The SQL for transitions. */
final class TransitionTable {
  private static final int ROWS_PER_STATEMENT = 500;
  private static final String INSERT =
      """
      INSERT INTO transition (id, happened_at, proxy_id, proxy_hash, kind, resource_type,
        resource_name, name_hash, code, from_word, to_word, message, version, digest)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """;

  /** A transition that has no id yet. */
  record Unsaved(String proxyId, Transition transition) {}

  /** How many rows pass a filter, and their first and last id; all zero if none does. */
  private record Span(long rows, long firstId, long lastId) {}

  private TransitionTable() {}

  static long lastId(Handle sql) {
    return counter(sql, "transition");
  }

  /** The id before the first that this store gave out. */
  static long origin(Handle sql) {
    return counter(sql, "origin");
  }

  private static long counter(Handle sql, String name) {
    return sql.select("SELECT last_id FROM counter WHERE name = ?", name)
        .map((row, context) -> row.getLong(1))
        .one();
  }

  /** Returns the last id that it gave out. */
  static long append(Handle sql, List<Unsaved> rows) {
    sql.execute("UPDATE counter SET last_id = last_id + ? WHERE name = 'transition'", rows.size());
    long id = lastId(sql) - rows.size();
    for (int start = 0; start < rows.size(); start += ROWS_PER_STATEMENT) {
      try (PreparedBatch batch = sql.prepareBatch(INSERT)) {
        for (Unsaved row : rows.subList(start, Math.min(rows.size(), start + ROWS_PER_STATEMENT))) {
          add(batch, ++id, row.proxyId(), row.transition());
        }
        batch.execute();
      }
    }
    return id;
  }

  /** Whether this is the row with that id. The id of a failed write may go to another process. */
  static boolean holds(Handle sql, long id, Unsaved row) {
    Filter filter =
        new Filter()
            .and("id = ?", id)
            .text("proxy_id", "proxy_hash", row.proxyId())
            .time("happened_at = ?", row.transition().at());
    return !changes(sql, filter.where(), filter).isEmpty();
  }

  /** Returns how many it deleted, at most {@code limit}. */
  static int expire(Handle sql, Instant cutoff, int limit) {
    List<Long> ids =
        sql.select(
                "SELECT id FROM transition WHERE happened_at < ? ORDER BY happened_at LIMIT ?",
                Columns.time(cutoff),
                limit)
            .mapTo(Long.class)
            .list();
    return Keys.delete(sql, "transition", "id", ids);
  }

  /** Reads among the entries up to {@code newestId}. */
  static HistoryPage page(Handle sql, HistoryQuery query, long newestId) {
    Filter filter = Filter.of(query);
    long total;
    if (filter.admitsAll()) {
      total = countUpTo(sql, newestId);
      filter.and("id <= ?", newestId);
    } else {
      Span span = span(sql, filter, newestId);
      total = span.rows();
      filter.between(span.firstId(), span.lastId());
    }
    if (query.cursor() != null) {
      filter.and("id < ?", Long.parseLong(query.cursor()));
    }
    List<HistoryLog.Row> rows =
        sql.select(
                "SELECT * FROM transition"
                    + filter.where()
                    + " ORDER BY id DESC LIMIT "
                    + (query.limit() + 1),
                filter.arguments())
            .map((row, context) -> logRow(row))
            .list();
    return new HistoryPage(
        rows.stream().limit(query.limit()).flatMap(row -> Stream.ofNullable(row.entry())).toList(),
        total,
        rows.size() > query.limit() ? Long.toString(rows.get(query.limit() - 1).id()) : null);
  }

  /** Newest first. */
  static List<Change> changes(Handle sql, HistoryQuery query, long newestId, int limit) {
    Filter filter = Filter.of(query);
    if (query.since() != null && query.proxy() == null && query.name() == null) {
      Span span = span(sql, new Filter().time("happened_at >= ?", query.since()), newestId);
      filter.between(span.firstId(), span.lastId());
    } else {
      filter.and("id <= ?", newestId);
    }
    return changes(sql, filter.where() + " ORDER BY id DESC LIMIT " + limit, filter);
  }

  /** H2 knows a whole table's size without reading it. */
  private static long countUpTo(Handle sql, long newestId) {
    return sql.select(
            "SELECT (SELECT COUNT(*) FROM transition) - (SELECT COUNT(*) FROM transition WHERE id > ?)",
            newestId)
        .mapTo(Long.class)
        .one();
  }

  /**
   * A read in the order of ids would otherwise go on to the oldest row in search of more. The sum
   * keeps the database from choosing the index of ids here too.
   */
  private static Span span(Handle sql, Filter filter, long newestId) {
    Filter released = filter.byHashes().and("id + 0 <= ?", newestId);
    return sql.select(
            "SELECT COUNT(*), MIN(id), MAX(id) FROM transition" + released.where(),
            released.arguments())
        .map((row, context) -> new Span(row.getLong(1), row.getLong(2), row.getLong(3)))
        .one();
  }

  static List<Change> lastChanges(Handle sql, HistoryQuery query) {
    Filter filter = Filter.of(query);
    List<Long> ids =
        sql.select(
                "SELECT MAX(id) FROM transition" + filter.where() + " GROUP BY proxy_hash",
                filter.arguments())
            .mapTo(Long.class)
            .list();
    List<Change> changes = new ArrayList<>();
    for (List<Long> some : Keys.inBatches(ids)) {
      sql.createQuery("SELECT " + Change.COLUMNS + " FROM transition WHERE id IN (<ids>)")
          .bindList("ids", some)
          .map((row, context) -> Change.in(row))
          .forEach(changes::add);
    }
    return changes;
  }

  private static List<Change> changes(Handle sql, String rest, Filter filter) {
    return sql.select("SELECT " + Change.COLUMNS + " FROM transition" + rest, filter.arguments())
        .map((row, context) -> Change.in(row))
        .list();
  }

  static Optional<Instant> earliest(Handle sql) {
    return sql.createQuery("SELECT happened_at FROM transition ORDER BY happened_at LIMIT 1")
        .map((row, context) -> Columns.instant(row, 1))
        .findOne();
  }

  /** Where the buffer was full: from the last entry that was kept to the last that was dropped. */
  static List<Gap> drops(Handle sql, Instant since) {
    return sql.select(
            """
            SELECT LEAST(COALESCE(kept.happened_at, gap.happened_at), gap.happened_at), gap.happened_at
            FROM transition gap LEFT JOIN transition kept ON kept.id = gap.id - 1
            WHERE gap.proxy_hash = ? AND gap.kind = ? AND gap.to_word IS NULL AND gap.happened_at >= ?
            """,
            Columns.hash(""),
            Transition.Kind.GAP.word(),
            Columns.time(since))
        .map(
            (row, context) ->
                new Gap(Columns.instant(row, 1), Columns.instant(row, 2), Gap.Reason.DROPPED))
        .list();
  }

  static List<HistoryLog.Row> between(Handle sql, long afterId, long upToId, int limit) {
    return sql.select(
            "SELECT * FROM transition WHERE id > ? AND id <= ? ORDER BY id LIMIT " + limit,
            afterId,
            upToId)
        .map((row, context) -> logRow(row))
        .list();
  }

  private static HistoryLog.Row logRow(ResultSet row) throws SQLException {
    return new HistoryLog.Row(row.getLong("id"), entry(row).orElse(null));
  }

  private static void add(PreparedBatch batch, long id, String proxyId, Transition transition) {
    ResourceKey resource = transition.resource();
    batch
        .bind(0, id)
        .bindByType(1, Columns.time(transition.at()), OffsetDateTime.class)
        .bind(2, Columns.encode(proxyId))
        .bind(3, Columns.hash(proxyId))
        .bind(4, transition.kind().word())
        .bind(5, resource.type().word())
        .bind(6, Columns.encode(resource.name()))
        .bind(7, Columns.hash(resource.name()))
        .bind(8, transition.code() == null ? null : transition.code().word())
        .bind(9, Columns.encodeNullable(transition.from()))
        .bind(10, Columns.encodeNullable(transition.to()))
        .bind(11, Columns.encode(transition.message()))
        .bind(12, Columns.encodeNullable(transition.version()))
        .bind(13, Columns.encodeNullable(transition.digest()))
        .add();
  }

  /** Empty for a kind or type that only a newer version knows. */
  private static Optional<HistoryEntry> entry(ResultSet row) throws SQLException {
    Optional<Transition.Kind> kind = Columns.word(Transition.Kind.class, row.getString("kind"));
    Optional<ResourceType> type = Columns.word(ResourceType.class, row.getString("resource_type"));
    if (kind.isEmpty() || type.isEmpty()) {
      return Optional.empty();
    }
    Transition transition =
        new Transition(
            row.getObject("happened_at", OffsetDateTime.class).toInstant(),
            kind.get(),
            new ResourceKey(type.get(), Columns.decode(row.getString("resource_name"))),
            Columns.word(FindingCode.class, row.getString("code")).orElse(null),
            Columns.decodeNullable(row.getString("from_word")),
            Columns.decodeNullable(row.getString("to_word")),
            Columns.decode(row.getString("message")),
            Columns.decodeNullable(row.getString("version")),
            Columns.decodeNullable(row.getString("digest")));
    return Optional.of(
        new HistoryEntry(row.getLong("id"), Columns.decode(row.getString("proxy_id")), transition));
  }
}
