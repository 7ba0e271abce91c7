package dev.afterack.collector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.model.content.Value;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The unparsed bytes of one JSON value. A step into what is not there gives {@link #ABSENT}. */
sealed class Json permits ParsedJson {
  static final Json ABSENT = new Json(new byte[0]);
  private static final JsonFactory FACTORY = new JsonFactory();

  private final byte[] bytes;
  private @Nullable Map<String, List<Json>> fields;

  Json(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean isAbsent() {
    return bytes.length == 0;
  }

  boolean isObject() {
    return bytes.length > 0 && bytes[0] == '{';
  }

  Json get(String field) {
    List<Json> values = all(field);
    return values.isEmpty() ? ABSENT : values.get(0);
  }

  /** The elements of a field that holds a list. */
  List<Json> all(String field) {
    if (!isObject()) {
      return List.of();
    }
    if (fields == null) {
      Map<String, List<Json>> found = new HashMap<>();
      JsonSplitter splitter =
          new JsonSplitter(
              1, (name, piece) -> found.computeIfAbsent(name, n -> new ArrayList<>(1)).add(piece));
      splitter.feed(bytes, 0, bytes.length);
      splitter.finish();
      fields = found;
    }
    return fields.getOrDefault(field, List.of());
  }

  /** A scalar as text; empty for anything else. */
  String text() {
    if (bytes.length == 0 || isObject()) {
      return "";
    }
    if (bytes[0] != '"') {
      return new String(bytes, UTF_8);
    }
    String text = new String(bytes, 1, bytes.length - 2, UTF_8);
    return text.indexOf('\\') < 0 ? text : tree().text();
  }

  /** Zero unless it is a whole number. Proto JSON spells the long ones as strings. */
  long number() {
    try {
      return isAbsent() ? 0 : Long.parseUnsignedLong(text());
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  @Nullable Instant time() {
    return isAbsent() ? null : Times.parse(text());
  }

  Value tree() {
    if (bytes.length == 0) {
      return Value.ABSENT;
    }
    try (JsonParser parser = FACTORY.createParser(bytes)) {
      parser.nextToken();
      return JsonTrees.read(parser);
    } catch (IOException e) {
      // Jackson's message quotes the input.
      throw new MalformedAnswerException("one of its entries is not valid JSON");
    }
  }

  /** A name for these bytes that a hostile proxy cannot forge. */
  HashCode hash(String kind) {
    return Hashing.sha256().newHasher().putString(kind, UTF_8).putBytes(bytes).hash();
  }
}
