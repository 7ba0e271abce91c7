package dev.afterack.server.history;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import dev.afterack.model.Word;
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
import org.jspecify.annotations.Nullable;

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
    return sql.execute(
        """
        DELETE FROM transition WHERE id IN
          (SELECT id FROM transition WHERE happened_at < ? ORDER BY happened_at LIMIT ?)
        """,
        Columns.time(cutoff),
        limit);
  }

  /** Reads among the entries up to {@code newestId}. */
  static HistoryPage page(Handle sql, HistoryQuery query, long newestId) {
    Filter filter = Filter.of(query).and("id <= ?", newestId);
    long total =
        sql.select("SELECT COUNT(*) FROM transition" + filter.where(), filter.arguments())
            .map((row, context) -> row.getLong(1))
            .one();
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
    Filter filter = Filter.of(query).and("id <= ?", newestId);
    return changes(sql, filter.where() + " ORDER BY id DESC LIMIT " + limit, filter);
  }

  static List<Change> lastChanges(Handle sql, HistoryQuery query) {
    Filter filter = Filter.of(query);
    return changes(
        sql,
        " WHERE id IN (SELECT MAX(id) FROM transition" + filter.where() + " GROUP BY proxy_hash)",
        filter);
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

  /** Each reaches from the last entry that was kept to the last that was dropped. */
  static List<Gap> drops(Handle sql, Instant since) {
    return sql.select(
            """
            SELECT LEAST(COALESCE(kept.happened_at, gap.happened_at), gap.happened_at), gap.happened_at
            FROM transition gap LEFT JOIN transition kept ON kept.id = gap.id - 1
            WHERE gap.proxy_hash = ? AND gap.kind = ? AND gap.happened_at >= ?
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

  private static final class Filter {
    private final List<String> conditions = new ArrayList<>();
    private final List<Object> arguments = new ArrayList<>();

    static Filter of(HistoryQuery query) {
      return new Filter()
          .text("proxy_id", "proxy_hash", query.proxy())
          .text("resource_name", "name_hash", query.name())
          .word("resource_type", query.type())
          .word("code", query.code())
          .word("kind", query.kind())
          .time("happened_at >= ?", query.since())
          .time("happened_at < ?", query.until());
    }

    Filter and(String condition, Object argument) {
      conditions.add(condition);
      arguments.add(argument);
      return this;
    }

    String where() {
      return " WHERE " + String.join(" AND ", conditions);
    }

    Object[] arguments() {
      return arguments.toArray();
    }

    private Filter text(String column, String hashColumn, @Nullable String text) {
      return text == null
          ? this
          : and(hashColumn + " = ?", Columns.hash(text)).and(column + " = ?", Columns.encode(text));
    }

    private Filter word(String column, @Nullable Word word) {
      return word == null ? this : and(column + " = ?", word.word());
    }

    private Filter time(String condition, @Nullable Instant at) {
      return at == null ? this : and(condition, Columns.time(at));
    }
  }
}
