package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.http.HttpServerResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** Events API v2, with the limits and the de-duplication that its documentation gives. */
final class FakePagerDuty implements BiConsumer<FakeService.Request, HttpServerResponse> {
  static final String ROUTING_KEY = "0f3a9c7e5b1d48269a7c3e5f1b0d8c42";

  /** The event that opened each open alert. */
  final Map<String, JsonNode> open = new ConcurrentHashMap<>();

  /** The severity of each alert that was opened. */
  final List<String> pages = new CopyOnWriteArrayList<>();

  @Override
  public void accept(FakeService.Request request, HttpServerResponse response) {
    JsonNode event = request.json();
    String key = event.path("dedup_key").asText();
    String action = event.path("event_action").asText();
    if (request.body().getBytes(StandardCharsets.UTF_8).length > 512_000) {
      response.setStatusCode(413).end();
    } else if (!event.path("routing_key").asText().equals(ROUTING_KEY)) {
      response.setStatusCode(400).end("Invalid routing key");
    } else if (key.isEmpty()
        || key.length() > 255
        || !(action.equals("resolve")
            || (action.equals("trigger") && isPayload(event.path("payload"))))) {
      response.setStatusCode(400).end("{\"status\":\"invalid event\"}");
    } else {
      if (action.equals("resolve")) {
        open.remove(key);
      } else if (open.putIfAbsent(key, event) == null) {
        pages.add(event.at("/payload/severity").asText());
      }
      response.setStatusCode(202).end("{\"status\":\"success\"}");
    }
  }

  private static boolean isPayload(JsonNode payload) {
    String summary = payload.path("summary").asText();
    return !summary.isEmpty()
        && summary.length() <= 1024
        && !payload.path("source").asText().isEmpty()
        && Set.of("critical", "error", "warning", "info")
            .contains(payload.path("severity").asText());
  }
}
