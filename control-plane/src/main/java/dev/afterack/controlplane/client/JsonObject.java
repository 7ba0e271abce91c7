package dev.afterack.controlplane.client;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.google.protobuf.util.JsonFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An answer's JSON. Protobuf parses it, since java-control-plane brings that parser already. */
record JsonObject(Struct fields) {
  /** Throws {@link IllegalArgumentException}, as the getters do, if the text is not as expected. */
  static JsonObject parse(String text) {
    Struct.Builder fields = Struct.newBuilder();
    try {
      JsonFormat.parser().merge(text, fields);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("not a JSON object");
    }
    return new JsonObject(fields.build());
  }

  String text(String name) {
    String text = textOrNull(name);
    if (text == null) {
      throw new IllegalArgumentException(name + ": absent (expected: text)");
    }
    return text;
  }

  @Nullable String textOrNull(String name) {
    return get(name).hasStringValue() ? get(name).getStringValue() : null;
  }

  @Nullable Instant timeOrNull(String name) {
    return textOrNull(name) == null ? null : time(name);
  }

  Instant time(String name) {
    try {
      return Instant.parse(text(name));
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(name + ": not a time (expected: ISO 8601)", e);
    }
  }

  /** The constant that is spelled like the field, or {@code other} for a word that is newer. */
  <E extends Enum<E>> E word(String name, E other) {
    String word = text(name);
    return EnumSet.allOf(other.getDeclaringClass()).stream()
        .filter(known -> known.name().equalsIgnoreCase(word))
        .findFirst()
        .orElse(other);
  }

  long number(String name) {
    return (long) get(name).getNumberValue();
  }

  JsonObject object(String name) {
    return new JsonObject(get(name).getStructValue());
  }

  List<JsonObject> objects(String name) {
    return get(name).getListValue().getValuesList().stream()
        .map(item -> new JsonObject(item.getStructValue()))
        .toList();
  }

  boolean isEmpty() {
    return fields.getFieldsCount() == 0;
  }

  /**
   * Without spaces, and with whole numbers as they were sent, which protobuf's printer would not
   * do.
   */
  @Override
  public String toString() {
    return fields.getFieldsMap().entrySet().stream()
        .map(field -> '"' + escape(field.getKey()) + "\":" + print(field.getValue()))
        .collect(joining(",", "{", "}"));
  }

  /** As the gate spells text. */
  static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ') {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        escaped.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return escaped.toString();
  }

  private static String print(Value value) {
    return switch (value.getKindCase()) {
      case STRUCT_VALUE -> new JsonObject(value.getStructValue()).toString();
      case LIST_VALUE ->
          value.getListValue().getValuesList().stream()
              .map(JsonObject::print)
              .collect(joining(",", "[", "]"));
      case STRING_VALUE -> '"' + escape(value.getStringValue()) + '"';
      case NUMBER_VALUE ->
          BigDecimal.valueOf(value.getNumberValue()).stripTrailingZeros().toPlainString();
      case BOOL_VALUE -> Boolean.toString(value.getBoolValue());
      default -> "null";
    };
  }

  private Value get(String name) {
    return fields.getFieldsOrDefault(name, Value.getDefaultInstance());
  }
}
