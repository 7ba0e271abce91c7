package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.afterack.alerts.AlertMatcher;
import dev.afterack.alerts.CurrentAlert;
import dev.afterack.alerts.Silence;
import dev.afterack.model.Word;
import dev.afterack.server.alerts.AlertDesk;
import dev.afterack.server.json.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Lists, adds and ends silences. */
record SilencesApi(Supplier<AlertDesk> desk) {
  /** Where a silence is in time. */
  enum State implements Word {
    ACTIVE,
    SCHEDULED,
    ENDED;

    static State of(Silence silence, Instant now) {
      return silence.isActive(now) ? ACTIVE : silence.endsAt().isAfter(now) ? SCHEDULED : ENDED;
    }
  }

  JsonNode list(Query query) {
    query.allow("state", "limit", "cursor");
    Set<State> states = query.anyOf("state", State.class);
    Instant now = Instant.now();
    List<CurrentAlert> alerts = desk.get().alerts();
    List<Silence> matching =
        desk.get().silences().stream()
            .filter(silence -> states.contains(State.of(silence, now)))
            .toList();
    return Pages.of(
        query, matching, silence -> sortKey(silence, now), silence -> json(silence, now, alerts));
  }

  JsonNode add(Query query, byte[] body, Caller caller) {
    query.allow();
    Instant now = now();
    Silence silence = SilenceBody.parse(body, caller, now);
    if (!desk.get().addSilence(silence, now)) {
      throw new HttpProblem(
          409,
          AlertDesk.MAX_SILENCES + " silences have not ended (expected: fewer; end some first)");
    }
    return json(silence, now, desk.get().alerts());
  }

  JsonNode end(Query query, String id) {
    query.allow();
    Instant now = now();
    Silence ended =
        desk.get()
            .endSilence(id, now)
            .orElseThrow(() -> HttpProblem.notFound("No silence has the id " + id + "."));
    return json(ended, now, List.of());
  }

  /** No finer than the store keeps it. */
  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }

  /** Within a state, those whose end is nearest to now come first. */
  private static String sortKey(Silence silence, Instant now) {
    State state = State.of(silence, now);
    long end = silence.endsAt().toEpochMilli();
    return Pages.rank(state)
        + String.format(Locale.ROOT, "%019d", state == State.ENDED ? Long.MAX_VALUE - end : end)
        + silence.id();
  }

  private static JsonNode json(Silence silence, Instant now, List<CurrentAlert> alerts) {
    AlertMatcher match = silence.match();
    ObjectNode json =
        Json.object().put("id", silence.id()).put("state", State.of(silence, now).word());
    ObjectNode matcher = json.putObject("match");
    matcher.set(
        "severity", Json.array(match.severities(), severity -> TextNode.valueOf(severity.word())));
    matcher.set("code", Json.array(match.codes(), TextNode::valueOf));
    matcher
        .put("resource", match.resource())
        .put("selector", Objects.toString(match.proxies(), null));
    return json.put("reason", silence.reason())
        .put("createdBy", silence.createdBy())
        .put("startsAt", Json.time(silence.startsAt()))
        .put("endsAt", Json.time(silence.endsAt()))
        .put(
            "alerts",
            alerts.stream().filter(alert -> alert.silencedBy().contains(silence.id())).count());
  }
}
