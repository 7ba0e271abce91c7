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
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one value out of a JSON stream. The tree is raw: nothing in it is redacted yet. */
public final class JsonTrees {
  /** The most objects and lists that may nest in one value. */
  public static final int MAX_DEPTH = 200;

  private static final Interner<String> TYPE_URLS = Interners.newWeakInterner();
  private static final Value TRUE = new Value.Flag(true);
  private static final Value FALSE = new Value.Flag(false);

  private final JsonParser parser;
  private final @Nullable Repeats repeats;

  /** The fields read so far of all the objects that are open. */
  private String[] names = new String[16];

  private Value[] values = new Value[16];
  private int held;

  private JsonTrees(JsonParser parser, @Nullable Repeats repeats) {
    this.parser = parser;
    this.repeats = repeats;
  }

  /**
   * Reads from the current token, or the first if there is none yet, and leaves the parser on the
   * value's last token. JSON's {@code null} is {@link Value#ABSENT}.
   *
   * @throws IOException if the JSON is malformed, cut short or nested too deeply
   */
  public static Value read(JsonParser parser) throws IOException {
    return read(parser, null);
  }

  /** The same, with one instance for each string that earlier values had too. */
  public static Value read(JsonParser parser, @Nullable Repeats repeats) throws IOException {
    JsonToken first = parser.hasCurrentToken() ? parser.currentToken() : parser.nextToken();
    return new JsonTrees(parser, repeats).value(first, 0);
  }

  private Value value(@Nullable JsonToken token, int depth) throws IOException {
    if (token == null) {
      throw new JsonParseException(parser, "the JSON ends early (expected: a value)");
    }
    if (depth == MAX_DEPTH && token.isStructStart()) {
      throw new JsonParseException(
          parser, "the JSON nests too deeply (expected: at most " + MAX_DEPTH + " levels)");
    }

    return switch (token) {
      case START_OBJECT -> object(depth + 1);
      case START_ARRAY -> list(depth + 1);
      case VALUE_STRING -> text(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Value.Numeral(parser.getDoubleValue());
      case VALUE_TRUE -> TRUE;
      case VALUE_FALSE -> FALSE;
      case VALUE_NULL -> Value.ABSENT;
      default -> throw new JsonParseException(parser, token + " (expected: a JSON value)");
    };
  }

  private Value text(String text) {
    return repeats == null ? new Value.Text(text) : repeats.shared(text);
  }

  private Value object(int depth) throws IOException {
    int first = held;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      Value value = value(parser.nextToken(), depth);

      // A few dozen type URLs repeat through every dump.
      if (repeats == null && value instanceof Value.Text && name.equals(Value.TYPE)) {
        value = new Value.Text(TYPE_URLS.intern(value.text()));
      }
      if (held == names.length) {
        names = Arrays.copyOf(names, 2 * held);
        values = Arrays.copyOf(values, 2 * held);
      }
      names[held] = name;
      values[held++] = value;
    }
    Value struct = held == first ? Struct.EMPTY : Struct.of(names, values, first, held);
    held = first;
    return struct;
  }

  private Value list(int depth) throws IOException {
    List<Value> items = new ArrayList<>();

    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      items.add(value(token, depth));
    }
    return new Value.Items(items);
  }
}
