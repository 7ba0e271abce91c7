package dev.afterack.collector.saved;

import com.google.common.base.CaseFormat;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.afterack.collector.csds.MessageTypes;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spells a resource as Envoy's own dump does. Envoy's descriptors tell a message's fields, which
 * become snake_case, from the keys of maps and the contents of a Struct, which stay.
 */
public final class Respelling {
  private static final Pattern CAMEL = Pattern.compile("[a-z][a-z0-9]*[A-Z][A-Za-z0-9]*");

  /** In a type that we do not have, these most likely hold the user's own keys. */
  private static final Pattern OWN_KEYS =
      Pattern.compile(
          ".*(metadata|_map|labels|attributes|dimensions|key_values|per_filter_config)|config|configuration");

  /** Each type's fields, by both spellings of their names. There are only so many types. */
  private static final Map<Descriptor, Map<String, FieldDescriptor>> FIELDS =
      new ConcurrentHashMap<>();

  private Respelling() {}

  static String snakeCase(String key) {
    return isCamel(key) ? CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, key) : key;
  }

  private static boolean isCamel(String key) {
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      if (c >= 'A' && c <= 'Z') {
        return CAMEL.matcher(key).matches();
      }
    }
    return false;
  }

  /** Takes a message of the named type, or a list of them. */
  public static Value of(Value resource, String message) {
    // Loading descriptors takes a second, and what a recent Envoy dumped seldom needs them.
    return mayNeedIt(resource) ? value(resource, descriptor(message), false) : resource;
  }

  private static boolean mayNeedIt(Value value) {
    if (value instanceof Struct message) {
      for (int i = 0; i < message.size(); i++) {
        if (mayNeedIt(message, message.name(i)) || mayNeedIt(message.value(i))) {
          return true;
        }
      }
    } else if (value instanceof Value.Items) {
      for (Value item : value.items()) {
        if (mayNeedIt(item)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean mayNeedIt(Struct message, String field) {
    return isCamel(field) || OldShapes.isOld(message, field);
  }

  static @Nullable Descriptor descriptor(String typeUrl) {
    Message type = MessageTypes.find(typeUrl);
    return type == null ? null : type.getDescriptorForType();
  }

  /** With {@code camel}, what encloses the value was seen to be in camelCase. */
  private static Value value(Value value, @Nullable Descriptor declared, boolean camel) {
    if (value instanceof Value.Items) {
      return new Value.Items(
          value.items().stream().map(item -> value(item, declared, camel)).toList());
    }
    if (!(value instanceof Struct)) {
      return value;
    }
    if (declared != null && !declared.getFullName().equals("google.protobuf.Any")) {
      return isWellKnown(declared) ? value : message(value, declared, camel);
    }
    Descriptor packed = descriptor(OldShapes.currentName(value.typeName()));
    return packed != null && isWellKnown(packed) ? value : message(value, packed, camel);
  }

  private static boolean isWellKnown(Descriptor type) {
    return type.getFullName().startsWith("google.protobuf.");
  }

  private static Value message(Value message, @Nullable Descriptor type, boolean inCamel) {
    Map<String, FieldDescriptor> known =
        type == null ? Map.of() : FIELDS.computeIfAbsent(type, Respelling::fieldsOf);
    boolean camel = inCamel || hasCamelField(message, known);
    Map<String, Value> fields = new HashMap<>();
    for (String key : message.fields()) {
      FieldDescriptor field = known.get(key);
      String name = field != null ? field.getName() : camel || type != null ? snakeCase(key) : key;
      if (message.has(key)) {
        fields.put(name, message.get(key));
      }
    }
    if (type != null) {
      OldShapes.upgrade(fields, type);
    }
    fields.replaceAll((name, value) -> member(name, value, known.get(name), camel));
    return Struct.of(fields);
  }

  private static boolean hasCamelField(Value message, Map<String, FieldDescriptor> known) {
    for (String key : message.fields()) {
      if (isCamel(key) && known.containsKey(key)) {
        return true;
      }
    }
    return false;
  }

  private static Value member(
      String name, Value value, @Nullable FieldDescriptor field, boolean camel) {
    if (!(value instanceof Struct || value instanceof Value.Items)) {
      return value;
    }
    if (field == null) {
      return OWN_KEYS.matcher(name).matches() ? value : value(value, null, camel);
    }
    if (!field.isMapField()) {
      return isMessage(field) ? value(value, field.getMessageType(), camel) : value;
    }
    FieldDescriptor values = field.getMessageType().findFieldByName("value");
    if (!isMessage(values) || !(value instanceof Struct map)) {
      return value;
    }
    Map<String, Value> entries = new HashMap<>();
    map.forEach((key, entry) -> entries.put(key, value(entry, values.getMessageType(), camel)));
    return Struct.of(entries);
  }

  private static boolean isMessage(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
  }

  private static Map<String, FieldDescriptor> fieldsOf(Descriptor type) {
    Map<String, FieldDescriptor> fields = new HashMap<>();
    type.getFields().forEach(field -> fields.put(field.getName(), field));
    type.getFields().forEach(field -> fields.putIfAbsent(field.getJsonName(), field));
    return fields;
  }
}
