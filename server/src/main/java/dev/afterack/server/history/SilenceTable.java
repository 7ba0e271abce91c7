package dev.afterack.server.history;

import dev.afterack.alerts.AlertMatcher;
import dev.afterack.alerts.Silence;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.Word;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The {@code silence} table. */
final class SilenceTable {
  private static final String COLUMNS =
      "id, severities, codes, resource, selector, reason, created_by, starts_at, ends_at";

  private SilenceTable() {}

  static List<Silence> all(Handle sql) {
    return sql
        .createQuery("SELECT " + COLUMNS + " FROM silence ORDER BY starts_at, id")
        .map((row, unused) -> read(row))
        .list()
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  static void put(Handle sql, Silence silence) {
    AlertMatcher match = silence.match();
    sql.execute("DELETE FROM silence WHERE id = ?", silence.id());
    sql.createUpdate("INSERT INTO silence (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
        .bind(0, silence.id())
        .bind(1, match.severities().stream().map(Word::word).collect(Collectors.joining(",")))
        .bind(2, String.join(",", match.codes()))
        .bind(3, Columns.encode(match.resource()))
        .bind(4, Columns.encodeNullable(Objects.toString(match.proxies(), null)))
        .bind(5, Columns.encode(silence.reason()))
        .bind(6, Columns.encode(silence.createdBy()))
        .bind(7, Columns.time(silence.startsAt()))
        .bind(8, Columns.time(silence.endsAt()))
        .execute();
  }

  static void expire(Handle sql, Instant cutoff) {
    sql.execute("DELETE FROM silence WHERE ends_at < ?", Columns.time(cutoff));
  }

  /** Empty if it names a word that only another version knows: without that it would match more. */
  private static Optional<Silence> read(ResultSet row) throws SQLException {
    String selector = Columns.decodeNullable(row.getString(5));
    AlertMatcher match;
    try {
      match =
          new AlertMatcher(
              words(row.getString(2))
                  .map(word -> Word.parse(Severity.class, word))
                  .collect(Collectors.toSet()),
              words(row.getString(3)).collect(Collectors.toSet()),
              Columns.decode(row.getString(4)),
              selector == null ? null : Selector.parse(selector));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
    return Optional.of(
        new Silence(
            row.getString(1),
            match,
            Columns.decode(row.getString(6)),
            Columns.decode(row.getString(7)),
            Columns.instant(row, 8),
            Columns.instant(row, 9)));
  }

  private static Stream<String> words(String column) {
    return column.isEmpty() ? Stream.of() : Arrays.stream(column.split(","));
  }
}
