package dev.afterack.model.content;

/** Copies of a struct with one field changed. Anything but a struct is returned as it is. */
public final class Structs {
  private Structs() {}

  public static Value without(Value struct, String field) {
    return with(struct, field, Value.ABSENT);
  }

  /** Sets the field, or removes it if the value is absent. */
  public static Value with(Value original, String field, Value value) {
    if (!(original instanceof Struct struct) || struct.get(field) == value) {
      return original;
    }
    String[] names = new String[struct.size() + 1];
    Value[] values = new Value[names.length];
    int count = 0;
    for (int i = 0; i < struct.size(); i++) {
      if (!struct.name(i).equals(field)) {
        names[count] = struct.name(i);
        values[count++] = struct.value(i);
      }
    }
    if (value.isPresent()) {
      names[count] = field;
      values[count++] = value;
    }
    return Struct.of(names, values, 0, count);
  }
}
