package dev.afterack.collector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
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
  static final Json ABSENT = new Json(new byte[0], 0, 0, Footprint.UNLIMITED);

  /** What it takes to parse a smaller value is over too soon to count. */
  static final int LARGE_BYTES = 64 << 10;

  private static final int BYTES_PER_VALUE = 48;
  private static final int SHORT_TEXT_BYTES = 64;

  /** Jackson gathers a string's characters, and the digest is of another copy. */
  private static final int COPIES_OF_TEXT = 3;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(JsonSplitter.MAX_PIECE_MIB << 20)
                  .build())
          .build();

  private final byte[] bytes;
  private final int start;
  private final int length;
  private final Footprint footprint;
  private @Nullable Map<String, List<Json>> fields;

  Json(byte[] bytes, int start, int length, Footprint footprint) {
    this.bytes = bytes;
    this.start = start;
    this.length = length;
    this.footprint = footprint;
  }

  boolean isAbsent() {
    return length == 0;
  }

  boolean isObject() {
    return length > 0 && bytes[start] == '{';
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
      splitter.chargeTo(footprint);
      splitter.splitInPlace(bytes, start, length);
      fields = found;
    }
    return fields.getOrDefault(field, List.of());
  }

  /** A scalar as text; empty for anything else. */
  String text() {
    if (length == 0 || isObject()) {
      return "";
    }
    if (length > SHORT_TEXT_BYTES) {
      footprint.add(length);
    }
    if (bytes[start] != '"') {
      return new String(bytes, start, length, UTF_8);
    }
    String text = new String(bytes, start + 1, length - 2, UTF_8);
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
    if (length == 0) {
      return Value.ABSENT;
    }
    long peak = length < LARGE_BYTES ? 0 : weight(COPIES_OF_TEXT);
    footprint.add(peak);
    try (JsonParser parser = FACTORY.createParser(bytes, start, length)) {
      parser.nextToken();
      return JsonTrees.read(parser);
    } catch (IOException e) {
      // Jackson's message quotes the input.
      throw new MalformedAnswerException("one of its entries is not valid JSON");
    } finally {
      footprint.add(-peak);
    }
  }

  /** Says that what is made of this value outlives it. */
  Json kept() {
    footprint.add(weight(1));
    return this;
  }

  /** About the bytes of its tree. A list of digits takes twenty times its JSON. */
  @SuppressWarnings("ReferenceEquality") // There is one such object.
  private long weight(int copiesOfText) {
    if (footprint == Footprint.UNLIMITED) {
      return 0;
    }
    long weight = BYTES_PER_VALUE;
    boolean inString = false;
    for (int at = start; at < start + length; at++) {
      byte b = bytes[at];
      if (b == '"') {
        inString = !inString;
      } else if (inString) {
        weight += copiesOfText;
        at += b == '\\' ? 1 : 0;
      } else if (b == ',' || b == '{' || b == '[') {
        weight += BYTES_PER_VALUE;
      }
    }
    return weight;
  }

  /** A name for these bytes that a hostile proxy cannot forge. */
  HashCode hash(String kind) {
    return Hashing.sha256()
        .newHasher()
        .putString(kind, UTF_8)
        .putBytes(bytes, start, length)
        .hash();
  }
}
