package dev.afterack.collector.saved;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.collector.content.Redaction;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.Stats;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The snapshot's file format: a version, each distinct contents once, and then the evidence records
 * under their own field names, with contents given by their place in that list.
 */
final class SnapshotJson {
  /** The first field, in snake_case. */
  static final String MARK = "afterack_snapshot";

  private static final int VERSION = 1;
  private static final String REDACTED = "@redacted";

  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{32}");

  private record StatsForm(Map<String, Long> numbers, Map<String, String> texts) {}

  private interface Writing<T> {
    void write(T value, JsonGenerator json) throws IOException;
  }

  private interface Reading<T> {
    T read(JsonParser json, DeserializationContext context) throws IOException;
  }

  private SnapshotJson() {}

  static void write(Snapshot snapshot, Writer out, boolean keepDigests) throws IOException {
    Map<Content, Integer> places = new LinkedHashMap<>();
    SimpleModule forms = new SimpleModule();
    forms.addSerializer(Instant.class, ToStringSerializer.instance);
    forms.addSerializer(Duration.class, ToStringSerializer.instance);
    forms.addSerializer(
        Content.class,
        writing(
            (content, json) ->
                json.writeNumber(places.computeIfAbsent(content, key -> places.size()))));
    // Evidence can name contents by their digest, as a probe does.
    Map<String, String> newDigests = new HashMap<>();
    forms.addSerializer(
        String.class,
        writing(
            (text, json) ->
                json.writeString(
                    DIGEST
                        .matcher(text)
                        .replaceAll(old -> newDigests.getOrDefault(old.group(), old.group())))));
    forms.addSerializer(Stats.class, writing((stats, json) -> json.writeObject(formOf(stats))));
    forms.addSerializer(
        Value.class,
        writing(
            (tree, json) -> {
              throw new IllegalStateException("a tree outside Content would not be rekeyed");
            }));
    JsonMapper mapper =
        JsonMapper.builder()
            .addModule(forms)
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .build();
    // The first pass only finds the contents, which a reader needs before what refers to them.
    mapper.writeValue(Writer.nullWriter(), snapshot.proxies());
    Rekeying rekeying = new Rekeying();
    JsonGenerator json = mapper.createGenerator(out);
    json.writeStartObject();
    json.writeNumberField("afterackSnapshot", VERSION);
    json.writeArrayFieldStart("contents");
    for (Content content : places.keySet()) {
      json.writeStartObject();
      Value tree = rekeying.of(content.tree());
      if (keepDigests) {
        json.writeStringField("digest", content.digest());
      } else {
        newDigests.put(content.digest(), Content.of(tree).digest());
      }
      json.writeFieldName("tree");
      writeTree(tree, json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeObjectField("proxies", snapshot.proxies());
    json.writeObjectField("unread", snapshot.unread());
    json.writeEndObject();
    json.writeRaw('\n');
    json.flush();
  }

  private static StatsForm formOf(Stats stats) {
    Map<String, Long> numbers = new LinkedHashMap<>();
    stats.names("").forEach(name -> numbers.put(name, stats.value(name)));
    return new StatsForm(numbers, stats.texts());
  }

  private static void writeTree(Value value, JsonGenerator json) throws IOException {
    if (value instanceof Value.Redacted redacted) {
      json.writeStartObject();
      json.writeStringField(REDACTED, redacted.fingerprint());
      json.writeEndObject();
    } else if (value instanceof Struct) {
      json.writeStartObject();
      for (String field : value.fields()) {
        json.writeFieldName(field);
        writeTree(value.get(field), json);
      }
      json.writeEndObject();
    } else if (value instanceof Value.Items) {
      json.writeStartArray();
      for (Value item : value.items()) {
        writeTree(item, json);
      }
      json.writeEndArray();
    } else {
      json.writeRawValue(value.toString());
    }
  }

  /** Reads from the value of {@link #MARK} to the end of the object. */
  static Snapshot read(JsonParser json) throws IOException {
    try {
      return readFields(json);
    } catch (JsonMappingException e) {
      if (e.getCause() instanceof JsonParseException syntax) {
        throw syntax;
      }
      throw UnusableFileException.damaged(
          "it is a snapshot whose fields are not those that this Afterack writes, at column "
              + json.currentLocation().getColumnNr()
              + " of its line "
              + json.currentLocation().getLineNr());
    }
  }

  private static Snapshot readFields(JsonParser json) throws IOException {
    if (json.getValueAsInt() != VERSION) {
      throw UnusableFileException.damaged(
          "it is a snapshot in format "
              + json.getValueAsInt()
              + " (expected: "
              + VERSION
              + "); read it with the Afterack that took it");
    }
    List<Content> contents = new ArrayList<>();
    JsonMapper mapper = reader(contents);
    List<SavedProxy> proxies = List.of();
    List<String> unread = List.of();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String field = json.currentName();
      boolean isList = json.nextToken() == JsonToken.START_ARRAY;
      switch (isList ? field : "") {
        case "contents" -> {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            contents.add(content(JsonTrees.read(json)));
          }
        }
        case "proxies" -> proxies = mapper.readerForListOf(SavedProxy.class).readValue(json);
        case "unread" -> unread = mapper.readerForListOf(String.class).readValue(json);
        default -> json.skipChildren();
      }
    }
    if (proxies.stream().anyMatch(SnapshotJson::isHollow)) {
      throw UnusableFileException.damaged("a proxy in the snapshot lacks its id, labels or looks");
    }
    return new Snapshot(proxies, unread);
  }

  private static boolean isHollow(@Nullable SavedProxy proxy) {
    return proxy == null
        || Stream.of(proxy.id(), proxy.labels(), proxy.looks()).anyMatch(Objects::isNull)
        || proxy.looks().isEmpty();
  }

  private static Content content(Value entry) {
    // Someone may have edited the file.
    Value tree = Redaction.ofResource(restored(entry.get("tree")));
    return entry.has("digest")
        ? Content.restored(tree, entry.get("digest").text())
        : Content.of(tree);
  }

  private static Value restored(Value value) {
    if (value instanceof Value.Items) {
      return new Value.Items(value.items().stream().map(SnapshotJson::restored).toList());
    }
    if (!(value instanceof Struct struct)) {
      return value;
    }
    if (struct.fields().equals(List.of(REDACTED))) {
      return new Value.Redacted(struct.get(REDACTED).text());
    }
    Map<String, Value> fields = new HashMap<>();
    struct.forEach((name, field) -> fields.put(name, restored(field)));
    return Struct.of(fields);
  }

  private static JsonMapper reader(List<Content> contents) {
    SimpleModule forms = new SimpleModule();
    forms.addDeserializer(Instant.class, reading((json, context) -> Instant.parse(json.getText())));
    forms.addDeserializer(
        Duration.class, reading((json, context) -> Duration.parse(json.getText())));
    forms.addDeserializer(
        Content.class, reading((json, context) -> contents.get(json.getIntValue())));
    forms.addDeserializer(
        Stats.class,
        reading(
            (json, context) -> {
              StatsForm form = context.readValue(json, StatsForm.class);
              return Stats.of(form.numbers(), form.texts());
            }));
    forms.addDeserializer(Intent.class, reading(SnapshotJson::intent));
    forms.addKeyDeserializer(
        ResourceKey.class,
        new KeyDeserializer() {
          @Override
          public Object deserializeKey(String key, DeserializationContext context) {
            return ResourceKey.parse(key);
          }
        });
    return JsonMapper.builder()
        .addModule(forms)
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .annotationIntrospector(new RequiredFields())
        .build();
  }

  private record IntentForm(
      Instant readAt,
      String nodeId,
      String nodeCluster,
      boolean connected,
      Map<ResourceKey, Intended> resources,
      Map<ResourceType, Intended> types,
      Intent.@Nullable Withheld withheld) {}

  /** Snapshots from before istiod was a source have no {@code withheld}. */
  private static Intent intent(JsonParser json, DeserializationContext context) throws IOException {
    ObjectNode fields = context.readValue(json, ObjectNode.class);
    fields.putIfAbsent("withheld", fields.nullNode());
    IntentForm form = context.readTreeAsValue(fields, IntentForm.class);
    return new Intent(
        form.readAt(),
        form.nodeId(),
        form.nodeCluster(),
        form.connected(),
        form.resources(),
        form.types(),
        form.withheld());
  }

  private static <T> JsonSerializer<T> writing(Writing<T> writing) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator json, SerializerProvider provider)
          throws IOException {
        writing.write(value, json);
      }
    };
  }

  private static <T> JsonDeserializer<T> reading(Reading<T> reading) {
    return new JsonDeserializer<>() {
      @Override
      public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
        return reading.read(json, context);
      }
    };
  }
}
