package dev.afterack.server.replicas;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads what one {@link DeltaWriter} wrote. What has not changed stays the same object. */
final class DeltaReader {
  private static final Tag[] TAGS = Tag.values();

  /** Across all senders, so that what is derived from contents is worked out once. */
  private static final Cache<String, Content> CONTENTS =
      CacheBuilder.newBuilder().weakValues().build();

  private final Map<Integer, Object> known = new HashMap<>();
  private final Map<String, Shape> shapes = new HashMap<>();
  private final Map<String, Object[]> enums = new HashMap<>();
  private ClockGap gap = ClockGap.NONE;

  @Nullable Object read(DataInputStream in, @Nullable Object before, ClockGap currentGap)
      throws IOException {
    gap = currentGap;
    for (int dropped = in.readInt(); dropped >= 0; dropped = in.readInt()) {
      known.remove(dropped);
    }
    return get(in, before);
  }

  static String readText(DataInputStream in) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int left = in.readInt(); left > 0; left--) {
      text.append(in.readChar());
    }
    return text.toString();
  }

  private @Nullable Object get(DataInputStream in, @Nullable Object before) throws IOException {
    return switch (TAGS[in.readUnsignedByte()]) {
      case SAME -> Objects.requireNonNull(before);
      case NULL -> null;
      case TRUE -> true;
      case FALSE -> false;
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case DOUBLE -> in.readDouble();
      case INSTANT -> Instant.ofEpochSecond(in.readLong(), in.readInt());
      case DURATION -> Duration.ofSeconds(in.readLong(), in.readInt());
      case TEXT -> readText(in);
      case ENUM -> constant((String) next(in), (String) next(in));
      case RECORD -> record(in, before);
      case LIST -> List.copyOf(items(in));
      case SET -> Collections.unmodifiableSet(new LinkedHashSet<>(items(in)));
      case MAP -> Collections.unmodifiableMap(patched(in, new LinkedHashMap<>(), before));
      case SORTED_MAP ->
          Collections.unmodifiableSortedMap(patched(in, new TreeMap<Object, Object>(), before));
      case CONTENT -> content(readText(in), (Value) next(in));
      case STRUCT -> struct(in);
      case NEW -> {
        int number = in.readInt();
        Object value = next(in);
        known.put(number, value);
        yield value;
      }
      case KNOWN -> Objects.requireNonNull(known.get(in.readInt()));
    };
  }

  private Object next(DataInputStream in) throws IOException {
    return Objects.requireNonNull(get(in, null));
  }

  private Object constant(String type, String name) {
    for (Object each : enums.computeIfAbsent(type, own -> Shape.ownType(own).getEnumConstants())) {
      if (((Enum<?>) each).name().equals(name)) {
        return each;
      }
    }
    throw new IllegalArgumentException(name + " (expected: a word of this version)");
  }

  @SuppressWarnings("ReferenceEquality") // A time that is carried over was translated before.
  private Object record(DataInputStream in, @Nullable Object before) throws IOException {
    Shape shape = shapes.computeIfAbsent((String) next(in), Shape::withSignature);
    @Nullable Object[] components = new Object[shape.accessors().size()];
    for (int i = 0; i < components.length; i++) {
      Object earlier = shape.component(before, i);
      Object value = get(in, earlier);
      components[i] =
          value != earlier && value instanceof Instant time
              ? gap.translate(shape.accessors().get(i), time)
              : value;
    }
    return shape.create(components);
  }

  private List<Object> items(DataInputStream in) throws IOException {
    List<Object> items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(next(in));
    }
    return items;
  }

  private <M extends Map<Object, Object>> M patched(
      DataInputStream in, M map, @Nullable Object before) throws IOException {
    if (before instanceof Map<?, ?> earlier) {
      map.putAll(earlier);
    }
    for (Object key = get(in, null); key != null; key = get(in, null)) {
      Object value = get(in, map.get(key));
      if (value == null) {
        map.remove(key);
      } else {
        map.put(key, value);
      }
    }
    return map;
  }

  private static Content content(String digest, Value tree) {
    return CONTENTS.asMap().computeIfAbsent(digest, unused -> Content.restored(tree, digest));
  }

  private Struct struct(DataInputStream in) throws IOException {
    Map<String, Value> fields = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      fields.put((String) next(in), (Value) next(in));
    }
    return Struct.of(fields);
  }
}
