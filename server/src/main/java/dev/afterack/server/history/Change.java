package dev.afterack.server.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A stored transition without its texts, which can be long. */
public record Change(
    long id,
    Instant at,
    String proxy,
    String kind,
    String type,
    String name,
    @Nullable String code,
    @Nullable String from,
    @Nullable String to,
    @Nullable String digest) {
  static final String COLUMNS =
      "id, happened_at, proxy_id, kind, resource_type, resource_name, code, from_word, to_word, digest";

  static Change in(ResultSet row) throws SQLException {
    return new Change(
        row.getLong(1),
        Columns.instant(row, 2),
        Columns.decode(row.getString(3)),
        row.getString(4),
        row.getString(5),
        Columns.decode(row.getString(6)),
        row.getString(7),
        Columns.decodeNullable(row.getString(8)),
        Columns.decodeNullable(row.getString(9)),
        Columns.decodeNullable(row.getString(10)));
  }
}
