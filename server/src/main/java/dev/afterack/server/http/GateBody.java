package dev.afterack.server.http;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The body of a POST to a gate, in the shape of Flagger's webhook. Whatever may have been meant as
 * a parameter is either taken as one or refused.
 *
 * @param fromFlagger whether it has Flagger's own fields, so that only the status code will be read
 */
record GateBody(Map<String, List<String>> parameters, boolean fromFlagger) {
  static final GateBody NONE = new GateBody(Map.of(), false);

  private static final String EXPECTED =
      " (expected: JSON such as {\"metadata\": {\"selector\": \"app=shop\"}})";
  private static final List<String> FIELDS =
      List.of("metadata", "name", "namespace", "phase", "checksum");

  /** Flagger adds all three to the metadata of an {@code event} hook, and nothing to any other. */
  private static final List<String> EVENT_KEYS = List.of("eventMessage", "eventType", "timestamp");

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  static GateBody parse(byte[] body) {
    JsonNode json;
    try {
      json = MAPPER.readTree(body);
    } catch (IOException e) {
      throw refusal("malformed, or a key is given twice");
    }
    if (json.isMissingNode()) {
      return NONE;
    }
    if (!json.isObject()) {
      throw refusal("not an object");
    }
    boolean fromFlagger = json.has("phase") && json.has("namespace");
    JsonNode metadata = json.path("metadata");
    // A later Flagger may add a field, as one added the checksum.
    boolean mayHaveNewFields = fromFlagger && json.has("checksum") && metadata.isObject();
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (!mayHaveNewFields && !FIELDS.contains(field.getKey())) {
        throw refusal("unknown field " + field.getKey());
      }
    }
    if (!metadata.isObject() && !metadata.isMissingNode()) {
      throw refusal("metadata is not an object");
    }
    Map<String, List<String>> parameters = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : metadata.properties()) {
      parameters.put(entry.getKey(), values(entry.getKey(), entry.getValue()));
    }
    if (fromFlagger && parameters.keySet().containsAll(EVENT_KEYS)) {
      EVENT_KEYS.forEach(parameters::remove);
    }
    return new GateBody(parameters, fromFlagger);
  }

  static HttpProblem refusal(String what) {
    return HttpProblem.badRequest("body: " + what + EXPECTED);
  }

  /** A fraction is refused, since a version such as 1.10 would not come out as it was written. */
  private static List<String> values(String name, JsonNode value) {
    List<JsonNode> items = value.isArray() ? value.valueStream().toList() : List.of(value);
    if (items.isEmpty()
        || !items.stream().allMatch(i -> i.isTextual() || i.isBoolean() || i.isIntegralNumber())) {
      throw HttpProblem.badRequest(
          "metadata." + name + ": " + value + " (expected: a string, or a list of strings)");
    }
    return items.stream().map(JsonNode::asText).toList();
  }
}
