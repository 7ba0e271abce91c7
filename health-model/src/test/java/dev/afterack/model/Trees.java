package dev.afterack.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Builds contents from YAML. A string that begins with {@code redacted:} becomes a redacted value.
 */
public final class Trees {
  private static final YAMLMapper YAML = new YAMLMapper();

  private Trees() {}

  public static Content content(String yaml) {
    return Content.of(tree(yaml));
  }

  public static Value tree(String yaml) {
    try {
      return value(YAML.readTree(yaml));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Value value(JsonNode node) {
    if (node.isObject()) {
      Map<String, Value> fields = new HashMap<>();
      node.properties().forEach(field -> fields.put(field.getKey(), value(field.getValue())));
      return Struct.of(fields);
    }
    if (node.isArray()) {
      return new Value.Items(node.valueStream().map(Trees::value).toList());
    }
    if (node.isBoolean()) {
      return new Value.Flag(node.booleanValue());
    }
    if (node.isNumber()) {
      return new Value.Numeral(node.doubleValue());
    }
    String text = node.asText();
    return text.startsWith("redacted:")
        ? new Value.Redacted(text.substring("redacted:".length()))
        : new Value.Text(text);
  }
}
