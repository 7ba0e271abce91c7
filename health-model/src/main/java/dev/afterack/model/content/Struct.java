package dev.afterack.model.content;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A message or map. It holds one array, since a fleet's contents are mostly small structs. */
public final class Struct implements Value {
  public static final Struct EMPTY = of(Map.of());

  private final Shape shape;
  private final Value[] values;

  private Struct(Shape shape, Value[] values) {
    this.shape = shape;
    this.values = values;
  }

  public static Struct of(Map<String, ? extends Value> fields) {
    String[] names = fields.keySet().toArray(new String[0]);
    Value[] values = new Value[names.length];
    for (int i = 0; i < names.length; i++) {
      values[i] = Objects.requireNonNull(fields.get(names[i]), names[i]);
    }
    return of(names, values, 0, names.length);
  }

  /** Copies a range of both arrays, in any order. Of fields with one name, the last counts. */
  public static Struct of(String[] names, Value[] values, int from, int to) {
    Shape shape = Shape.of(names, from, to);
    Value[] sorted = new Value[shape.names.length];
    for (int i = from; i < to; i++) {
      sorted[shape.placeOf(i - from)] = values[i];
    }
    return new Struct(shape, sorted);
  }

  @Override
  public Value get(String field) {
    int index = shape.indexOf(field);
    return index < 0 ? ABSENT : values[index];
  }

  @Override
  public List<String> fields() {
    return shape.list;
  }

  public int size() {
    return values.length;
  }

  /** The name at an index of {@link #fields}. */
  public String name(int index) {
    return shape.names[index];
  }

  /** The value at an index of {@link #fields}. */
  public Value value(int index) {
    return values[index];
  }

  public void forEach(BiConsumer<String, Value> action) {
    for (int i = 0; i < values.length; i++) {
      action.accept(name(i), values[i]);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Struct that
        && Arrays.equals(shape.names, that.shape.names)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(shape.names) + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Rendering.of(this);
  }
}
