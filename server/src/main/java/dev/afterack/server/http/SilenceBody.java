package dev.afterack.server.http;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.afterack.alerts.AlertMatcher;
import dev.afterack.alerts.Silence;
import dev.afterack.model.Durations;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.SeverityOverride;
import dev.afterack.model.Word;
import dev.afterack.server.config.Spelling;
import dev.afterack.server.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a new silence. Whatever is not understood is refused, so that a typo cannot widen it. */
final class SilenceBody {
  private static final Duration LONGEST = Duration.ofDays(366);
  private static final int MAX_TEXT = 1_000;
  private static final String EXAMPLE =
      "JSON such as {\"match\": {\"resource\": \"cluster/shop\"}, \"duration\": \"2h\", \"reason\": \"moving\"}";
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private SilenceBody() {}

  static Silence parse(byte[] body, Caller caller, Instant now) {
    JsonNode json;
    try {
      json = MAPPER.readTree(body);
    } catch (IOException e) {
      throw refusal("body", "malformed, or a key is given twice", EXAMPLE);
    }
    allow("body", json, "match", "reason", "createdBy", "startsAt", "endsAt", "duration");
    AlertMatcher match = match(json.path("match"));
    String reason =
        field(json, "reason", String::strip)
            .filter(text -> !text.isEmpty())
            .orElseThrow(() -> refusal("reason", "no value", "why, for whoever is on call"));
    Instant start = field(json, "startsAt", SilenceBody::time).filter(now::isBefore).orElse(now);
    return new Silence(
        UUID.randomUUID().toString(),
        match,
        reason,
        caller.author(field(json, "createdBy", String::strip).orElse("")),
        start,
        end(json, start, now));
  }

  private static AlertMatcher match(JsonNode json) {
    allow("match", json, "severity", "code", "resource", "selector");
    Set<Severity> severities = words(json, "severity", word -> Word.parse(Severity.class, word));
    Set<String> codes = words(json, "code", AlertMatcher::checkCode);
    Optional<String> resource =
        text("match.resource", json.path("resource"), SeverityOverride::checkPattern);
    Optional<Selector> selector = text("match.selector", json.path("selector"), Selector::parse);
    if (severities.isEmpty() && codes.isEmpty() && resource.isEmpty() && selector.isEmpty()) {
      throw refusal(
          "match",
          "empty",
          "a severity, code, resource or selector; the resource * silences everything");
    }
    return new AlertMatcher(
        severities, codes, resource.orElse(SeverityOverride.ANY_RESOURCE), selector.orElse(null));
  }

  private static Instant end(JsonNode json, Instant start, Instant now) {
    Optional<Instant> at = field(json, "endsAt", SilenceBody::time);
    Optional<Instant> after = field(json, "duration", Durations::parse).map(start::plus);
    if (at.isPresent() == after.isPresent()) {
      throw refusal(
          "duration",
          at.isPresent() ? "given beside endsAt" : "no value",
          "either a duration such as 2h, or endsAt");
    }
    Instant end = at.or(() -> after).orElseThrow();
    if (!end.isAfter(start) || end.isAfter(now.plus(LONGEST))) {
      String name = at.isPresent() ? "endsAt" : "duration";
      throw refusal(
          name,
          json.path(name).asText(),
          "an end after "
              + Json.time(start)
              + ", and at most "
              + Durations.format(LONGEST)
              + " from now");
    }
    return end;
  }

  private static Instant time(String text) {
    try {
      return OffsetDateTime.parse(text.strip()).toInstant().truncatedTo(ChronoUnit.MILLIS);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          text + " (expected: a time such as 2030-01-31T18:00:00Z)", e);
    }
  }

  private static void allow(String place, JsonNode json, String... names) {
    if (!json.isObject()) {
      throw refusal(place, json.isMissingNode() ? "no value" : "not an object", EXAMPLE);
    }
    List<String> known = List.of(names);
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (!known.contains(field.getKey())) {
        throw HttpProblem.badRequest(
            place
                + ": unknown field "
                + field.getKey()
                + " "
                + Spelling.expected(field.getKey(), known));
      }
    }
  }

  /** A lone word counts as a list of one. */
  private static <T> Set<T> words(JsonNode match, String name, Function<String, T> parser) {
    JsonNode value = match.path(name);
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .flatMap(item -> text("match." + name, item, parser).stream())
        .collect(Collectors.toSet());
  }

  private static <T> Optional<T> field(JsonNode body, String name, Function<String, T> parser) {
    return text(name, body.path(name), parser);
  }

  private static <T> Optional<T> text(String place, JsonNode value, Function<String, T> parser) {
    if (value.isMissingNode() || value.isNull()) {
      return Optional.empty();
    }
    if (!value.isTextual()) {
      throw refusal(place, value.toString(), "a string");
    }
    if (value.asText().length() > MAX_TEXT) {
      throw refusal(place, value.asText().length() + " characters", "at most " + MAX_TEXT);
    }
    return Optional.of(Query.parse(place, value.asText(), parser));
  }

  private static HttpProblem refusal(String place, String what, String expected) {
    return HttpProblem.badRequest(place + ": " + what + " (expected: " + expected + ")");
  }
}
