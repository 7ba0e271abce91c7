package dev.afterack.collector.saved;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.afterack.collector.saved.SnapshotFormat.StatsForm;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Stats;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes the {@link SnapshotFormat}. */
final class SnapshotWriter {
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{32}");

  private interface Writing<T> {
    void write(T value, JsonGenerator json) throws IOException;
  }

  private SnapshotWriter() {}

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
    json.writeNumberField("afterackSnapshot", SnapshotFormat.VERSION);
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
      json.writeStringField(SnapshotFormat.REDACTED, redacted.fingerprint());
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

  private static <T> JsonSerializer<T> writing(Writing<T> writing) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator json, SerializerProvider provider)
          throws IOException {
        writing.write(value, json);
      }
    };
  }
}
