package dev.afterack.server.replicas;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the model's immutable values as their difference from earlier ones. Texts, keys and
 * contents go once and then by number, so what a fleet shares is sent once. Not thread-safe.
 */
final class DeltaWriter {
  /** The reader keeps all that has a number, so the least used are given up beyond this. */
  static final long MOST_BYTES_KNOWN = 16 << 20;

  private static final int BYTES_PER_ENTRY = 64;

  private record Known(int number, int bytes) {}

  private final Map<Object, Known> known = new LinkedHashMap<>(1024, 0.75f, true);
  private final Deque<Integer> freeNumbers = new ArrayDeque<>();
  private final long mostBytesKnown;
  private long bytesKnown;
  private int numbers;

  DeltaWriter(long mostBytesKnown) {
    this.mostBytesKnown = mostBytesKnown;
  }

  /** The reader must be given what it read for {@code before}. */
  void write(DataOutputStream out, @Nullable Object value, @Nullable Object before)
      throws IOException {
    for (Iterator<Known> leastUsed = known.values().iterator(); bytesKnown > mostBytesKnown; ) {
      Known dropped = leastUsed.next();
      leastUsed.remove();
      bytesKnown -= dropped.bytes();
      freeNumbers.add(dropped.number());
      out.writeInt(dropped.number());
    }
    out.writeInt(-1);
    put(out, value, before);
  }

  /** Char by char, since UTF-8 would lose half a surrogate pair. */
  static void writeText(DataOutputStream out, String text) throws IOException {
    out.writeInt(text.length());
    out.writeChars(text);
  }

  private void put(DataOutputStream out, @Nullable Object value, @Nullable Object before)
      throws IOException {
    if (value == null) {
      tag(out, Tag.NULL);
    } else if (value.equals(before)) {
      tag(out, Tag.SAME);
    } else if (value instanceof String
        || value instanceof ResourceKey
        || value instanceof Content) {
      putShared(out, value);
    } else {
      putPlain(out, value, before);
    }
  }

  private void putShared(DataOutputStream out, Object value) throws IOException {
    Known earlier = known.get(value);
    if (earlier != null) {
      tag(out, Tag.KNOWN).writeInt(earlier.number());
      return;
    }
    int number = freeNumbers.isEmpty() ? numbers++ : freeNumbers.remove();
    int start = out.size();
    tag(out, Tag.NEW).writeInt(number);
    putPlain(out, value, null);
    int bytes = out.size() - start + BYTES_PER_ENTRY;
    known.put(value, new Known(number, bytes));
    bytesKnown += bytes;
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano")
  private void putPlain(DataOutputStream out, Object value, @Nullable Object before)
      throws IOException {
    if (value instanceof String text) {
      writeText(tag(out, Tag.TEXT), text);
    } else if (value instanceof Record) {
      Shape shape = Shape.of(value.getClass());
      putShared(tag(out, Tag.RECORD), shape.signature());
      for (int i = 0; i < shape.accessors().size(); i++) {
        put(out, shape.component(value, i), shape.component(before, i));
      }
    } else if (value instanceof Boolean flag) {
      tag(out, flag ? Tag.TRUE : Tag.FALSE);
    } else if (value instanceof Integer number) {
      tag(out, Tag.INT).writeInt(number);
    } else if (value instanceof Long number) {
      tag(out, Tag.LONG).writeLong(number);
    } else if (value instanceof Double number) {
      tag(out, Tag.DOUBLE).writeDouble(number);
    } else if (value instanceof Instant time) {
      tag(out, Tag.INSTANT).writeLong(time.getEpochSecond());
      out.writeInt(time.getNano());
    } else if (value instanceof Duration span) {
      tag(out, Tag.DURATION).writeLong(span.getSeconds());
      out.writeInt(span.getNano());
    } else if (value instanceof Enum<?> constant) {
      putShared(tag(out, Tag.ENUM), constant.getDeclaringClass().getName());
      putShared(out, constant.name());
    } else if (value instanceof Collection<?> items) {
      tag(out, items instanceof Set ? Tag.SET : Tag.LIST).writeInt(items.size());
      for (Object item : items) {
        put(out, item, null);
      }
    } else if (value instanceof Map<?, ?> map) {
      tag(out, map instanceof SortedMap ? Tag.SORTED_MAP : Tag.MAP);
      putMap(out, map, before instanceof Map<?, ?> earlier ? earlier : Map.of());
    } else if (value instanceof Content content) {
      writeText(tag(out, Tag.CONTENT), content.digest());
      put(out, content.tree(), null);
    } else if (value instanceof Struct struct) {
      tag(out, Tag.STRUCT).writeInt(struct.fields().size());
      for (String field : struct.fields()) {
        putShared(out, field);
        put(out, struct.get(field), null);
      }
    } else {
      throw new IllegalArgumentException(value.getClass() + " cannot be sent to other replicas");
    }
  }

  /** The entries that are new or changed, and with a null value those that are gone. */
  private void putMap(DataOutputStream out, Map<?, ?> map, Map<?, ?> before) throws IOException {
    int kept = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object earlier = before.get(entry.getKey());
      kept += earlier == null ? 0 : 1;
      if (!entry.getValue().equals(earlier)) {
        put(out, entry.getKey(), null);
        put(out, entry.getValue(), earlier);
      }
    }
    if (kept < before.size()) {
      for (Object key : before.keySet()) {
        if (!map.containsKey(key)) {
          put(out, key, null);
          tag(out, Tag.NULL);
        }
      }
    }
    tag(out, Tag.NULL);
  }

  @SuppressWarnings("EnumOrdinal")
  private static DataOutputStream tag(DataOutputStream out, Tag tag) throws IOException {
    out.writeByte(tag.ordinal());
    return out;
  }
}
