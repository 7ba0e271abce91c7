package dev.afterack.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.server.json.Json;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Cuts lists into pages. A cursor is the sort key of the last item shown, so that items which come
 * and go between two requests shift no others.
 */
final class Pages {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1_000;
  private static final String CURSOR_PREFIX = "after:";

  private Pages() {}

  static <T> ObjectNode of(
      Query query, Collection<T> items, Function<T, String> sortKey, Function<T, JsonNode> shape) {
    int limit = limit(query);
    String after = query.one("cursor", Pages::sortKeyIn).orElse(null);
    List<Map.Entry<String, T>> rest =
        items.stream()
            .map(item -> Map.entry(sortKey.apply(item), item))
            .filter(entry -> after == null || entry.getKey().compareTo(after) > 0)
            .sorted(Map.Entry.comparingByKey())
            .toList();
    List<Map.Entry<String, T>> page = rest.subList(0, Math.min(limit, rest.size()));
    String next = rest.size() > limit ? cursor(page.get(limit - 1).getKey()) : null;
    return envelope(Json.array(page, entry -> shape.apply(entry.getValue())), items.size(), next);
  }

  static ObjectNode envelope(JsonNode items, long total, @Nullable String next) {
    ObjectNode json = Json.object();
    json.set("items", items);
    return json.put("total", total).put("next", next);
  }

  /** A larger limit is lowered to the largest: {@code next} tells that there is more. */
  static int limit(Query query) {
    return query.one("limit", Pages::parseLimit).orElse(DEFAULT_LIMIT);
  }

  /** A part of a sort key that sorts as the constants are declared. */
  static String rank(Enum<?> constant) {
    @SuppressWarnings("EnumOrdinal") // The model declares the worst first.
    int position = constant.ordinal();
    return Character.toString('A' + position);
  }

  private static int parseLimit(String text) {
    if (!text.matches("0*[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException(
          text + " (expected: a number from 1 to " + MAX_LIMIT + ")");
    }
    return Math.min(Integer.parseInt(text), MAX_LIMIT);
  }

  private static String cursor(String sortKey) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString((CURSOR_PREFIX + sortKey).getBytes(UTF_8));
  }

  private static String sortKeyIn(String cursor) {
    boolean decodable = cursor.matches("[\\w-]+") && cursor.length() % 4 != 1;
    String text = decodable ? new String(Base64.getUrlDecoder().decode(cursor), UTF_8) : "";
    if (!text.startsWith(CURSOR_PREFIX)) {
      throw new IllegalArgumentException(cursor + " (expected: the `next` of an earlier page)");
    }
    return text.substring(CURSOR_PREFIX.length());
  }
}
