package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.Durations;
import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import dev.afterack.model.Word;
import dev.afterack.server.history.HistoryEntry;
import dev.afterack.server.history.HistoryPage;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.StoreException;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** {@code /api/v1/history}. */
record HistoryApi(Backend backend) {
  static void addTo(Api api, Backend backend) {
    HistoryApi history = new HistoryApi(backend);
    TimelineApi timeline = new TimelineApi(backend);
    DiffApi diffs = new DiffApi(backend);
    addStored(api, "history", (query, path) -> history.list(query));
    addStored(api, "timeline", (query, path) -> timeline.waves(query));
    addStored(api, "series", (query, path) -> timeline.series(query));
    addStored(
        api,
        "diffs/{type}/{name}",
        (query, path) -> diffs.get(query, ResourcesApi.key(path.get(0), path.get(1))));
  }

  private static void addStored(Api api, String route, Api.Answer answer) {
    api.getStored(
        route,
        (query, path) -> {
          try {
            return answer.apply(query, path);
          } catch (StoreException e) {
            throw new HttpProblem(503, String.valueOf(e.getMessage()));
          }
        });
  }

  JsonNode list(Query query) {
    query.allow("proxy", "resource", "type", "code", "kind", "since", "until", "limit", "cursor");
    HistoryPage page = backend.history(parse(query));
    return Pages.envelope(Json.array(page.items(), HistoryApi::entry), page.total(), page.next());
  }

  @SuppressWarnings("NullAway") // It misses the @Nullable on the nested type of the kind.
  static HistoryQuery parse(Query query) {
    if (query.has("resource") && query.has("type")) {
      throw HttpProblem.badRequest("type: given beside resource (expected: one of the two)");
    }
    Optional<ResourceKey> resource = query.resource();
    Optional<ResourceType> type = query.one("type", text -> Word.parse(ResourceType.class, text));
    try {
      return new HistoryQuery(
          query.one("proxy", text -> text).orElse(null),
          resource.map(ResourceKey::type).or(() -> type).orElse(null),
          resource.map(ResourceKey::name).orElse(null),
          query.one("code", text -> Word.parse(FindingCode.class, text)).orElse(null),
          query.one("kind", text -> Word.parse(Transition.Kind.class, text)).orElse(null),
          query.one("since", HistoryApi::time).orElse(null),
          query.one("until", HistoryApi::time).orElse(null),
          Pages.limit(query),
          query.one("cursor", text -> text).orElse(null));
    } catch (IllegalArgumentException e) {
      throw HttpProblem.badRequest(String.valueOf(e.getMessage()));
    }
  }

  static Instant time(String text) {
    try {
      // The plus of an offset that was typed into a URL arrives as a space.
      return text.matches("\\d{4}-.*")
          ? OffsetDateTime.parse(text.replace(' ', '+')).toInstant()
          : Instant.now().minus(Durations.parse(text));
    } catch (DateTimeParseException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          text + " (expected: a time such as 2025-01-31T09:00:00Z, or an age such as 15m)", e);
    }
  }

  static JsonNode entry(HistoryEntry entry) {
    Transition change = entry.transition();
    ObjectNode json =
        Json.object()
            .put("id", entry.id())
            .put("at", Json.time(change.at()))
            .put("proxy", entry.proxyId())
            .put("kind", change.kind().word());
    json.set("resource", ProxyJson.key(change.resource(), entry.proxyId()));
    return json.put("code", change.code() == null ? null : change.code().word())
        .put("from", change.from())
        .put("to", change.to())
        .put("message", change.message())
        .put("version", change.version())
        .put("digest", change.digest());
  }
}
