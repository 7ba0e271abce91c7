package dev.afterack.collector.content;

import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.HashMap;
import java.util.Map;

/** Copies of a struct with one field changed. Anything but a struct is returned as it is. */
final class Structs {
  private Structs() {}

  static Value without(Value struct, String field) {
    return with(struct, field, Value.ABSENT);
  }

  /** Sets the field, or removes it if the value is absent. */
  static Value with(Value original, String field, Value value) {
    if (!(original instanceof Struct struct) || struct.get(field) == value) {
      return original;
    }
    Map<String, Value> fields = new HashMap<>();
    struct.forEach(fields::put);
    if (value.isPresent()) {
      fields.put(field, value);
    } else {
      fields.remove(field);
    }
    return Struct.of(fields);
  }
}
