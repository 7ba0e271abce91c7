package dev.afterack.samples.testbed;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;

/** Reads and merges the YAML in which scenarios write config. */
public final class Yaml {
  static final String TYPE_PREFIX = "type.googleapis.com/";

  private static final YAMLMapper MAPPER = new YAMLMapper();

  private Yaml() {}

  /** Any text, such as a PEM block or a script, as a scalar on one line. */
  public static String quote(String text) {
    return TextNode.valueOf(text).toString();
  }

  /** Parses YAML in which an {@code "@type"} may leave out {@code type.googleapis.com/}. */
  static JsonNode parse(String yaml) {
    try {
      JsonNode tree = MAPPER.readTree(yaml);
      completeTypes(tree);
      return tree;
    } catch (JsonProcessingException e) {
      throw new TestBedException(e.getOriginalMessage() + "\nin this YAML:\n" + yaml, e);
    }
  }

  static ObjectNode parseObject(String yaml) {
    if (parse(yaml) instanceof ObjectNode object) {
      return object;
    }
    throw new TestBedException("expected a YAML mapping, not:\n" + yaml);
  }

  /** As JSON Merge Patch: mappings merge, null removes, and anything else replaces. */
  static void merge(ObjectNode target, ObjectNode patch) {
    for (var field : patch.properties()) {
      if (field.getValue().isNull()) {
        target.remove(field.getKey());
      } else if (field.getValue() instanceof ObjectNode inner
          && target.get(field.getKey()) instanceof ObjectNode existing) {
        merge(existing, inner);
      } else {
        target.set(field.getKey(), field.getValue());
      }
    }
  }

  private static void completeTypes(JsonNode node) {
    if (node instanceof ObjectNode object && object.has("@type")) {
      String type = object.get("@type").asText();
      object.put("@type", type.contains("/") ? type : TYPE_PREFIX + type);
    }
    node.forEach(Yaml::completeTypes);
  }
}
