package dev.afterack.server.history;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Keepsake;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import dev.afterack.model.Word;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The stored form of a keepsake. Fields may be added freely: a reader skips the fields, and the
 * findings and states, whose words it does not know. The version changes only if a meaning does.
 */
final class KeepsakeJson {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(Integer.MAX_VALUE)
                      .maxNameLength(Integer.MAX_VALUE)
                      .build())
              .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
              .build());

  private KeepsakeJson() {}

  static String write(Keepsake keepsake) {
    ObjectNode json = JSON.createObjectNode().put("version", VERSION);
    json.put("processStart", Objects.toString(keepsake.processStart(), null));
    json.put("verdict", keepsake.verdict() == null ? null : keepsake.verdict().word());
    json.put("sync", keepsake.sync() == null ? null : keepsake.sync().word());
    ArrayNode findings = json.putArray("findings");
    keepsake.findings().forEach(finding -> putFinding(findings.addObject(), finding));
    ArrayNode states = json.putArray("states");
    keepsake
        .states()
        .forEach(
            (key, recorded) ->
                putKey(states.addObject(), key)
                    .put("state", recorded.state().word())
                    .put("since", recorded.since().toString()));
    ObjectNode notes = json.putObject("notes");
    keepsake.notes().forEach(notes::put);
    return json.toString();
  }

  /** Empty if the text is damaged or of another version. */
  static Optional<Keepsake> read(String text) {
    try {
      JsonNode json = JSON.readTree(text);
      return json.path("version").asInt() == VERSION
          ? Optional.of(keepsake(json))
          : Optional.empty();
    } catch (JsonProcessingException | DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static void putFinding(ObjectNode json, Finding finding) {
    json.put("code", finding.code().word()).put("severity", finding.severity().word());
    putKey(json.putObject("resource"), finding.resource());
    putKeys(json.putArray("related"), finding.related());
    putKeys(json.putArray("impact"), finding.impact());
    json.put("message", finding.message()).put("fix", finding.fix());
    ArrayNode evidence = json.putArray("evidence");
    for (Finding.Excerpt excerpt : finding.evidence()) {
      evidence
          .addObject()
          .put("source", excerpt.source())
          .put("text", excerpt.text())
          .put("at", excerpt.at().toString());
    }
    json.put("since", finding.since().toString());
    finding.culprits().stream()
        .sorted()
        .forEach(plugin -> json.withArrayProperty("culprits").add(plugin));
  }

  private static void putKeys(ArrayNode json, List<ResourceKey> keys) {
    keys.forEach(key -> putKey(json.addObject(), key));
  }

  private static ObjectNode putKey(ObjectNode json, ResourceKey key) {
    return json.put("type", key.type().word()).put("name", key.name());
  }

  private static Keepsake keepsake(JsonNode json) {
    Map<ResourceKey, Keepsake.Recorded> states = new HashMap<>();
    for (JsonNode item : json.path("states")) {
      Optional<ResourceKey> key = key(item);
      Optional<ResourceState> state = word(ResourceState.class, item.path("state"));
      if (key.isPresent() && state.isPresent()) {
        states.put(key.get(), new Keepsake.Recorded(state.get(), time(item.path("since"))));
      }
    }
    Map<String, String> notes = new HashMap<>();
    json.path("notes").forEachEntry((name, note) -> notes.put(name, note.asText()));
    return new Keepsake(
        json.hasNonNull("processStart") ? time(json.path("processStart")) : null,
        word(Verdict.class, json.path("verdict")).orElse(null),
        word(Sync.class, json.path("sync")).orElse(null),
        json.path("findings").valueStream().flatMap(item -> finding(item).stream()).toList(),
        Map.copyOf(states),
        Map.copyOf(notes));
  }

  private static Optional<Finding> finding(JsonNode json) {
    Optional<FindingCode> code = word(FindingCode.class, json.path("code"));
    Optional<ResourceKey> resource = key(json.path("resource"));
    if (code.isEmpty() || resource.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            code.get(),
            word(Severity.class, json.path("severity")).orElse(code.get().severity()),
            resource.get(),
            keys(json.path("related")),
            keys(json.path("impact")),
            json.path("message").asText(),
            json.path("fix").asText(),
            json.path("evidence").valueStream().map(KeepsakeJson::excerpt).toList(),
            time(json.path("since")),
            json.path("culprits").valueStream().map(JsonNode::asText).collect(Collectors.toSet())));
  }

  private static Finding.Excerpt excerpt(JsonNode json) {
    return new Finding.Excerpt(
        json.path("source").asText(), json.path("text").asText(), time(json.path("at")));
  }

  private static List<ResourceKey> keys(JsonNode json) {
    return json.valueStream().flatMap(item -> key(item).stream()).toList();
  }

  private static Optional<ResourceKey> key(JsonNode json) {
    return word(ResourceType.class, json.path("type"))
        .map(type -> new ResourceKey(type, json.path("name").asText()));
  }

  private static <E extends Enum<E> & Word> Optional<E> word(Class<E> type, JsonNode json) {
    return Columns.word(type, json.asText());
  }

  private static Instant time(JsonNode json) {
    return Instant.parse(json.asText());
  }
}
