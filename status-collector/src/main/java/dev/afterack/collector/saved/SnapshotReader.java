package dev.afterack.collector.saved;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.collector.content.Redaction;
import dev.afterack.collector.saved.SnapshotFormat.StatsForm;
import dev.afterack.collector.wire.Times;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.Stats;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@link SnapshotFormat}. */
final class SnapshotReader {
  private interface Reading<T> {
    T read(JsonParser json, DeserializationContext context) throws IOException;
  }

  private SnapshotReader() {}

  /** Reads from the value of {@link SnapshotFormat#MARK} to the end of the object. */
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
    if (json.getValueAsInt() != SnapshotFormat.VERSION) {
      throw UnusableFileException.damaged(
          "it is a snapshot in format "
              + json.getValueAsInt()
              + " (expected: "
              + SnapshotFormat.VERSION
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
    if (proxies.stream().anyMatch(SnapshotReader::isHollow)) {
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
      return new Value.Items(value.items().stream().map(SnapshotReader::restored).toList());
    }
    if (!(value instanceof Struct struct)) {
      return value;
    }
    if (struct.fields().equals(List.of(SnapshotFormat.REDACTED))) {
      return new Value.Redacted(struct.get(SnapshotFormat.REDACTED).text());
    }
    Map<String, Value> fields = new HashMap<>();
    struct.forEach((name, field) -> fields.put(name, restored(field)));
    return Struct.of(fields);
  }

  private static JsonMapper reader(List<Content> contents) {
    SimpleModule forms = new SimpleModule();
    forms.addDeserializer(
        Instant.class,
        reading((json, context) -> Objects.requireNonNull(Times.parse(json.getText()))));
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
    forms.addDeserializer(Intent.class, reading(SnapshotReader::intent));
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

  private static <T> JsonDeserializer<T> reading(Reading<T> reading) {
    return new JsonDeserializer<>() {
      @Override
      public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
        return reading.read(json, context);
      }
    };
  }
}
