package dev.afterack.samples.promises;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Word;
import dev.afterack.samples.Docs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Spells what the product shows as the lines of a list. */
final class Names {
  static final List<String> FINDING_CODES =
      Stream.of(FindingCode.values()).map(Word::word).toList();

  private Names() {}

  /** One line for each word. Finding codes have a list of their own. */
  static List<String> words(String place, Stream<String> words) {
    return words
        .filter(word -> !FINDING_CODES.contains(word))
        .map(word -> place + " = " + word)
        .toList();
  }

  static Set<String> without(Collection<String> names, Collection<String> others) {
    Set<String> rest = new TreeSet<>(names);
    others.forEach(rest::remove);
    return rest;
  }

  /** What a refusal offers in place of a wrong name. */
  static List<String> offeredBy(String refusal) {
    return Docs.found("expected: (?:one|any) of ([\\w-]+(?:, [\\w-]+)*+)[),]", refusal).stream()
        .flatMap(names -> Stream.of(names.split(", ")))
        .toList();
  }

  /** Each place in a JSON schema with its type, and each word that it can hold. */
  static List<String> inSchema(String place, JsonNode schema) {
    List<String> names = new ArrayList<>();
    typesOf(schema).forEach(type -> names.add(place + ": " + type));
    names.addAll(
        words(
            place,
            schema.path("enum").valueStream().map(JsonNode::asText).filter(w -> !w.isEmpty())));
    for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
      names.addAll(inSchema(place + "." + field.getKey(), field.getValue()));
    }
    if (schema.has("items")) {
      names.addAll(inSchema(place + "[]", schema.get("items")));
    }
    schema.path("oneOf").forEach(choice -> names.addAll(inSchema(place, choice)));
    return names;
  }

  /** Each field of a document, except those below the ones whose keys are data. */
  static List<String> inJson(String place, JsonNode json, String dataKeys) {
    List<String> names = new ArrayList<>();
    if (json.isArray()) {
      json.forEach(item -> names.addAll(inJson(place + "[]", item, dataKeys)));
    }
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      String name = place + "." + field.getKey();
      names.add(name);
      if (!name.matches(".*\\.(" + dataKeys + ")")) {
        names.addAll(inJson(name, field.getValue(), dataKeys));
      }
    }
    return names;
  }

  /** A field that may be null is still there once it never is, so that is no type. */
  private static Stream<String> typesOf(JsonNode schema) {
    if (schema.has("$ref")) {
      return Stream.of(schema.get("$ref").asText().replaceFirst(".*/", ""));
    }
    JsonNode type = schema.path("type");
    return (type.isTextual() ? Stream.of(type) : type.valueStream())
        .map(JsonNode::asText)
        .filter(word -> !word.equals("null"));
  }
}
