package dev.afterack.server.history;

import dev.afterack.model.Word;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The conditions of a query for transitions, with their arguments. */
final class Filter {
  /** One that {@code confirms} only rules out another text with the same hash. */
  private record Condition(String sql, Object argument, boolean confirms) {}

  private final List<Condition> conditions = new ArrayList<>();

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
    conditions.add(new Condition(condition, argument, false));
    return this;
  }

  Filter between(long firstId, long lastId) {
    return and("id >= ?", firstId).and("id <= ?", lastId);
  }

  /** A copy for counting, which the indexes alone can answer. */
  Filter byHashes() {
    Filter copy = new Filter();
    conditions.stream().filter(condition -> !condition.confirms()).forEach(copy.conditions::add);
    return copy;
  }

  boolean admitsAll() {
    return conditions.isEmpty();
  }

  String where() {
    return " WHERE " + conditions.stream().map(Condition::sql).collect(Collectors.joining(" AND "));
  }

  Object[] arguments() {
    return conditions.stream().map(Condition::argument).toArray();
  }

  Filter text(String column, String hashColumn, @Nullable String text) {
    if (text != null) {
      and(hashColumn + " = ?", Columns.hash(text));
      conditions.add(new Condition(column + " = ?", Columns.encode(text), true));
    }
    return this;
  }

  private Filter word(String column, @Nullable Word word) {
    return word == null ? this : and(column + " = ?", word.word());
  }

  Filter time(String condition, @Nullable Instant at) {
    return at == null ? this : and(condition, Columns.time(at));
  }
}
