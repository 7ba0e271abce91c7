package dev.afterack.server.history;

import dev.afterack.model.Word;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conditions of a query for transitions, with their arguments. */
final class Filter {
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

  Filter between(long firstId, long lastId) {
    return and("id >= ?", firstId).and("id <= ?", lastId);
  }

  Filter copy() {
    Filter copy = new Filter();
    copy.conditions.addAll(conditions);
    copy.arguments.addAll(arguments);
    return copy;
  }

  boolean admitsAll() {
    return conditions.isEmpty();
  }

  String where() {
    return " WHERE " + String.join(" AND ", conditions);
  }

  Object[] arguments() {
    return arguments.toArray();
  }

  Filter text(String column, String hashColumn, @Nullable String text) {
    return text == null
        ? this
        : and(hashColumn + " = ?", Columns.hash(text)).and(column + " = ?", Columns.encode(text));
  }

  private Filter word(String column, @Nullable Word word) {
    return word == null ? this : and(column + " = ?", word.word());
  }

  Filter time(String condition, @Nullable Instant at) {
    return at == null ? this : and(condition, Columns.time(at));
  }
}
