package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.server.history.Change;
import dev.afterack.server.history.Gap;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.Past;
import dev.afterack.server.json.Json;
import dev.afterack.server.timeline.Series;
import dev.afterack.server.timeline.Waves;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** {@code /api/v1/timeline} and {@code /api/v1/series}: history, condensed. */
record TimelineApi(Backend backend) {
  private static final Duration DEFAULT_RANGE = Duration.ofHours(1);
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
  private static final int EXAMPLES = 3;
  private static final int MAX_GAPS = 200;

  JsonNode waves(Query query) {
    query.allow(
        "proxy", "resource", "type", "code", "kind", "since", "until", "wave", "limit", "cursor");
    HistoryQuery filters = HistoryApi.parse(query.without(List.of("cursor")));
    Optional<Long> opened = query.one("wave", TimelineApi::id);
    Past.Changes changes = backend.past().changes(filters);
    Duration twoPolls = Collections.min(List.of(LONGEST_PAUSE, backend.interval().multipliedBy(2)));
    Duration pause = Collections.max(List.of(SHORTEST_PAUSE, twoPolls));
    List<List<Change>> waves = Waves.of(changes.list(), pause);
    if (opened.isPresent()) {
      waves =
          waves.stream()
              .filter(wave -> wave.stream().anyMatch(change -> change.id() == opened.get()))
              .flatMap(wave -> wave.stream().map(List::of))
              .toList();
    }
    ObjectNode page =
        Pages.of(
            query, waves, wave -> Long.toString(Long.MAX_VALUE - wave.get(0).id()), this::wave);
    return page.put("cutAt", Json.time(changes.cutAt()));
  }

  private JsonNode wave(List<Change> wave) {
    List<String> proxies =
        wave.stream().map(Change::proxy).filter(id -> !id.isEmpty()).distinct().sorted().toList();
    List<Instant> times = wave.stream().map(Change::at).toList();
    ObjectNode json =
        Json.object()
            .put("id", wave.get(0).id())
            .put("firstAt", Json.time(Collections.min(times)))
            .put("lastAt", Json.time(Collections.max(times)))
            .put("count", wave.size())
            .put("proxyCount", proxies.size())
            .put("resourceCount", wave.stream().map(Change::name).distinct().count());
    proxies.stream().limit(EXAMPLES).forEach(json.putArray("proxies")::add);
    return json.set(
        "first", backend.past().entry(wave.get(0).id()).map(HistoryApi::entry).orElse(null));
  }

  JsonNode series(Query query) {
    query.allow("proxy", "resource", "by", "since", "until");
    Past past = backend.past();
    ResourceKey key =
        query.resource().filter(named -> !named.equals(ResourceKey.PROXY)).orElse(null);
    boolean byContents = query.one("by", TimelineApi::isContents).orElse(false);
    if (byContents && key != null && key.type() == ResourceType.ENDPOINTS) {
      throw HttpProblem.badRequest(
          "by: contents (expected: state, since changes of endpoints are not recorded)");
    }
    Instant now = past.now();
    Instant until = query.one("until", HistoryApi::time).filter(now::isAfter).orElse(now);
    Instant since = query.one("since", HistoryApi::time).orElseGet(() -> defaultStart(until));
    if (since.isBefore(Instant.EPOCH) || !since.plusMillis(1).isBefore(until)) {
      throw HttpProblem.badRequest(
          "since: "
              + Json.time(since)
              + " (expected: from 1970, and before "
              + Json.time(until)
              + ")");
    }
    Series.Subject subject =
        new Series.Subject(
            query.one("proxy", id -> id).orElse(null), key, byContents && key != null);
    Series series = Series.of(past, backend.view().all(), subject, since, until);
    ObjectNode json =
        Json.object()
            .put("since", Json.time(series.since()))
            .put("until", Json.time(series.until()))
            .put("stepMillis", series.step().toMillis());
    ArrayNode lines = json.putArray("lines");
    series
        .counts()
        .forEach(
            (word, counts) ->
                counts.forEach(lines.addObject().put("word", word).putArray("counts")::add));
    return json.set("gaps", Json.array(bounded(series.gaps()), TimelineApi::gap));
  }

  /** A crash loop leaves a gap for each start. The oldest become one, which claims no less. */
  private static List<Gap> bounded(List<Gap> gaps) {
    if (gaps.size() <= MAX_GAPS) {
      return gaps;
    }
    List<Gap> kept = new ArrayList<>(gaps.subList(gaps.size() - MAX_GAPS + 1, gaps.size()));
    kept.add(0, new Gap(gaps.get(0).from(), kept.get(0).from(), Gap.Reason.TOO_MANY));
    return kept;
  }

  /** A young history fills the range. */
  private Instant defaultStart(Instant until) {
    Instant beginning = backend.past().beginning();
    Instant usual = until.minus(DEFAULT_RANGE);
    return beginning.isAfter(usual) && beginning.plusSeconds(1).isBefore(until) ? beginning : usual;
  }

  private static JsonNode gap(Gap gap) {
    return Json.object()
        .put("from", Json.time(gap.from()))
        .put("to", Json.time(gap.to()))
        .put("reason", gap.reason().word());
  }

  private static boolean isContents(String text) {
    if (!text.matches("state|contents")) {
      throw new IllegalArgumentException(text + " (expected: state or contents)");
    }
    return text.equals("contents");
  }

  private static long id(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new IllegalArgumentException(text + " (expected: the id of a wave)");
    }
    return Long.parseLong(text);
  }
}
