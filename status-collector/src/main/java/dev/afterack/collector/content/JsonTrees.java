package dev.afterack.collector.content;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads one value out of a JSON stream. The tree is raw: nothing in it is redacted yet. */
public final class JsonTrees {
  /** The most objects and lists that may nest in one value. */
  public static final int MAX_DEPTH = 200;

  private static final Interner<String> NAMES = Interners.newWeakInterner();
  private static final Value TRUE = new Value.Flag(true);
  private static final Value FALSE = new Value.Flag(false);

  private JsonTrees() {}

  /**
   * Reads from the current token, or the first if there is none yet, and leaves the parser on the
   * value's last token. JSON's {@code null} is {@link Value#ABSENT}.
   *
   * @throws IOException if the JSON is malformed, cut short or nested too deeply
   */
  public static Value read(JsonParser parser) throws IOException {
    if (!parser.hasCurrentToken()) {
      parser.nextToken();
    }
    return value(parser, 0);
  }

  private static Value value(JsonParser parser, int depth) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == null) {
      throw new JsonParseException(parser, "the JSON ends early (expected: a value)");
    }
    if (token.isStructStart() && depth == MAX_DEPTH) {
      throw new JsonParseException(
          parser, "the JSON nests too deeply (expected: at most " + MAX_DEPTH + " levels)");
    }
    return switch (token) {
      case START_OBJECT -> object(parser, depth + 1);
      case START_ARRAY -> list(parser, depth + 1);
      case VALUE_STRING -> new Value.Text(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Value.Numeral(parser.getDoubleValue());
      case VALUE_TRUE -> TRUE;
      case VALUE_FALSE -> FALSE;
      case VALUE_NULL -> Value.ABSENT;
      default -> throw new JsonParseException(parser, token + " (expected: a JSON value)");
    };
  }

  private static Value object(JsonParser parser, int depth) throws IOException {
    Map<String, Value> fields = new HashMap<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = NAMES.intern(parser.currentName());
      parser.nextToken();
      Value value = value(parser, depth);
      // A few dozen type URLs repeat through every dump.
      boolean typeUrl = name.equals(Value.TYPE) && value instanceof Value.Text;
      fields.put(name, typeUrl ? new Value.Text(NAMES.intern(value.text())) : value);
    }
    return fields.isEmpty() ? Struct.EMPTY : Struct.of(fields);
  }

  private static Value list(JsonParser parser, int depth) throws IOException {
    List<Value> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(parser, depth));
    }
    return new Value.Items(items);
  }
}
