package dev.afterack.model.content;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A message or map. It holds two arrays, since a fleet's contents are mostly small structs. */
public final class Struct implements Value {
  public static final Struct EMPTY = of(Map.of());

  private final String[] names;
  private final Value[] values;

  private Struct(String[] names, Value[] values) {
    this.names = names;
    this.values = values;
  }

  public static Struct of(Map<String, ? extends Value> fields) {
    String[] names = fields.keySet().toArray(new String[0]);
    Arrays.sort(names);
    Value[] values = new Value[names.length];
    for (int i = 0; i < names.length; i++) {
      values[i] = Objects.requireNonNull(fields.get(names[i]), names[i]);
    }
    return new Struct(names, values);
  }

  @Override
  public Value get(String field) {
    int index = Arrays.binarySearch(names, field);
    return index < 0 ? ABSENT : values[index];
  }

  @Override
  public List<String> fields() {
    return Collections.unmodifiableList(Arrays.asList(names));
  }

  public void forEach(BiConsumer<String, Value> action) {
    for (int i = 0; i < names.length; i++) {
      action.accept(names[i], values[i]);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Struct that
        && Arrays.equals(names, that.names)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(names) + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Rendering.of(this);
  }
}
