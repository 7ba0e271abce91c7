package dev.afterack.samples.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Reply;
import dev.afterack.samples.testbed.TestBedException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Every entry that the API has shown, to hold later answers against. */
final class ShownHistory {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final NavigableMap<Long, String> shown = new TreeMap<>();
  private final Set<Long> lost = new HashSet<>();
  private long checkedUpTo;
  private long ofEarlierStores;

  long count() {
    return ofEarlierStores + shown.size();
  }

  /** How many went missing or changed. */
  int lost() {
    return lost.size();
  }

  /** Notes what is new. Returns false if Afterack no longer answers. */
  boolean follow(AfterackApi api) {
    return readAfter(api, shown.isEmpty() ? 0 : shown.lastKey(), 50).isPresent();
  }

  /** Looks for the entries that were shown since the last check. */
  void checkRecent(AfterackApi api) {
    NavigableMap<Long, String> expected = new TreeMap<>(shown.tailMap(checkedUpTo, false));
    Map<Long, String> found =
        readAfter(api, checkedUpTo, 1_000)
            .orElseThrow(
                () ->
                    new TestBedException("history cannot be read: " + api.get("/api/v1/history")));
    expected.keySet().stream().filter(id -> !found.containsKey(id)).forEach(lost::add);
    checkedUpTo = expected.isEmpty() ? checkedUpTo : expected.lastKey();
  }

  void checkAll(AfterackApi api) {
    checkedUpTo = 0;
    checkRecent(api);
  }

  void storeWasWiped() {
    ofEarlierStores += shown.size();
    shown.clear();
    checkedUpTo = 0;
  }

  private Optional<Map<Long, String>> readAfter(AfterackApi api, long afterId, int pageSize) {
    Map<Long, String> found = new HashMap<>();
    String cursor = "";
    do {
      Reply reply =
          api.get(
              "/api/v1/history?limit=" + pageSize + (cursor.isEmpty() ? "" : "&cursor=" + cursor));
      JsonNode page = parse(reply);
      if (!page.has("items")) {
        return Optional.empty();
      }
      cursor = page.path("next").asText("");
      for (JsonNode entry : page.path("items")) {
        long id = entry.path("id").asLong();
        String text = entry.toString();
        found.put(id, text);
        if (!shown.computeIfAbsent(id, unused -> text).equals(text)) {
          lost.add(id);
        }
        cursor = id <= afterId ? "" : cursor;
      }
    } while (!cursor.isEmpty());
    return Optional.of(found);
  }

  private static JsonNode parse(Reply reply) {
    try {
      return JSON.readTree(reply.body());
    } catch (JsonProcessingException cutShortByTheKill) {
      return JSON.missingNode();
    }
  }
}
