package dev.afterack.server.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.afterack.model.Word;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds JSON field by field. Nothing is serialised by reflection, so nothing leaks by it. */
public final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final DateTimeFormatter MILLISECONDS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> shape) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode(items.size());
    items.forEach(item -> array.add(shape.apply(item)));
    return array;
  }

  /**
   * An array whose items are shaped one at a time as it is printed, which keeps a long one small.
   */
  public static <T> JsonNode lazyArray(Collection<T> items, Function<T, JsonNode> shape) {
    Iterable<JsonNode> shaped = () -> items.stream().map(shape).iterator();
    return JsonNodeFactory.instance.pojoNode(shaped);
  }

  /** Always of one length, so that times also compare as text. */
  public static @Nullable String time(@Nullable Instant instant) {
    return instant == null ? null : MILLISECONDS.format(instant);
  }

  /** How many items have each word, zeros included. */
  public static <T> ObjectNode counts(Word[] words, Collection<T> items, Function<T, Word> wordOf) {
    ObjectNode counts = object();
    for (Word word : words) {
      counts.put(word.word(), items.stream().filter(i -> wordOf.apply(i).equals(word)).count());
    }
    return counts;
  }

  /** The redacted contents, spelled by the model, which leaves its fingerprints out. */
  public static JsonNode contents(@Nullable Content content) {
    return content == null
        ? JsonNodeFactory.instance.nullNode()
        : JsonNodeFactory.instance.rawValueNode(new RawValue(content.toString()));
  }

  /** Reads back what {@link #contents} spelled. */
  public static Value value(String json) {
    try {
      return value(MAPPER.readTree(json));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Value value(JsonNode json) {
    if (json.isObject()) {
      Map<String, Value> fields = new HashMap<>();
      json.properties().forEach(field -> fields.put(field.getKey(), value(field.getValue())));
      return Struct.of(fields);
    }
    if (json.isArray()) {
      return new Value.Items(json.valueStream().map(Json::value).toList());
    }
    if (json.isBoolean()) {
      return new Value.Flag(json.asBoolean());
    }
    return json.isNumber() ? new Value.Numeral(json.asDouble()) : new Value.Text(json.asText());
  }

  public static String compact(JsonNode json) {
    try {
      return MAPPER.writeValueAsString(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Prints it indented, without holding the text. */
  public static void print(JsonNode json, PrintWriter out) {
    try {
      MAPPER
          .writerWithDefaultPrettyPrinter()
          .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .writeValue(out, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.println();
  }
}
