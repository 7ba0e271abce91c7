package dev.afterack.server.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a fuzzer's bytes as edits to a JSON document. Changed bytes are seldom JSON any more, so
 * they try the parser; edits get past it, and try the rules.
 */
final class TreeEdits {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int EDIT_BYTES = 5;
  private static final int MAX_EDITS = 12;
  private static final String ODD_VALUES =
      """
      [null, true, 0, -1, 0.5, 2147483648, 9223372036854775807, -9223372036854775808, 1e300, "", " ",
       "-1", "NaN", "99999999999999999999", ".", "/", "*", "(", "%s", "$1\\\\", "a b\\nc", "\\ud800",
       "0001-01-01T00:00:00Z", "+1000000000-12-31T23:59:59Z", "-1000000000-01-01T00:00:00Z",
       "999999999999999999s", "-1s", "PT2562047788015215H", {}, [], [null], [[]], [{}], {"": {}}]""";

  /** A field of an object, or else an item of an array. */
  private record Slot(JsonNode parent, String field, int index) {
    JsonNode value() {
      return parent.isObject() ? parent.path(field) : parent.path(index);
    }
  }

  private final JsonNode document;
  private final JsonNode oddValues;

  TreeEdits(byte[] document) {
    try {
      this.document = JSON.readTree(document);
      this.oddValues = JSON.readTree(ODD_VALUES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] apply(byte[] edits) throws IOException {
    JsonNode edited = document.deepCopy();
    List<Slot> slots = new ArrayList<>();
    collect(edited, slots);
    ByteBuffer in = ByteBuffer.wrap(edits);
    for (int count = 0; count < MAX_EDITS && in.remaining() >= EDIT_BYTES; count++) {
      Slot slot = slots.get(in.getChar() % slots.size());
      int kind = in.get() & 3;
      int pick = in.getChar();
      Slot other = slots.get(pick % slots.size());
      JsonNode value =
          (kind == 0 ? oddValues.get(pick % oddValues.size()) : other.value()).deepCopy();
      if (slot.parent instanceof ObjectNode object) {
        switch (kind) {
          case 1 -> object.remove(slot.field);
          case 2 -> object.set(other.field, value);
          default -> object.set(slot.field, value);
        }
      } else if (slot.parent instanceof ArrayNode array && slot.index < array.size()) {
        switch (kind) {
          case 1 -> array.remove(slot.index);
          case 2 -> array.add(slot.value().deepCopy());
          default -> array.set(slot.index, value);
        }
      }
    }
    return JSON.writeValueAsBytes(edited);
  }

  private static void collect(JsonNode node, List<Slot> slots) {
    node.fieldNames().forEachRemaining(field -> slots.add(new Slot(node, field, 0)));
    for (int index = 0; node.isArray() && index < node.size(); index++) {
      slots.add(new Slot(node, "", index));
    }
    node.forEach(child -> collect(child, slots));
  }
}
