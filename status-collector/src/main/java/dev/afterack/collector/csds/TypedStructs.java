package dev.afterack.collector.csds;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.google.protobuf.util.JsonFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A TypedStruct holds another type's JSON. Envoy's dump does not repeat that JSON: where Envoy has
 * the type, it parses it and prints it afresh, so names, numbers and defaults change.
 */
final class TypedStructs {
  private static final Set<String> NAMES =
      Set.of("xds.type.v3.TypedStruct", "udpa.type.v1.TypedStruct");

  private TypedStructs() {}

  static boolean isOne(Message message) {
    return NAMES.contains(message.getDescriptorForType().getFullName());
  }

  /** Whether an Envoy may well have the type, though we could not read the JSON as one. */
  static boolean mayBeRespelled(Message typedStruct) {
    return MessageTypes.nameIn(typeUrl(typedStruct)).startsWith("envoy.");
  }

  /** Null if we do not have the type, or the JSON does not fit the version that we have. */
  static @Nullable Message unpack(Message typedStruct) {
    Message type = MessageTypes.find(typeUrl(typedStruct));
    if (type == null) {
      return null;
    }
    Struct json = (Struct) field(typedStruct, "value");
    JsonFormat.TypeRegistry.Builder nested = JsonFormat.TypeRegistry.newBuilder();
    register(Value.newBuilder().setStructValue(json).build(), nested);
    Message.Builder typed = type.newBuilderForType();
    try {
      JsonFormat.parser()
          .usingTypeRegistry(nested.build())
          .merge(JsonFormat.printer().print(json), typed);
      return typed.build();
    } catch (InvalidProtocolBufferException | IllegalArgumentException doesNotFit) {
      return null;
    }
  }

  private static void register(Value json, JsonFormat.TypeRegistry.Builder types) {
    json.getListValue().getValuesList().forEach(item -> register(item, types));
    json.getStructValue()
        .getFieldsMap()
        .forEach(
            (name, value) -> {
              Message type =
                  name.equals("@type") ? MessageTypes.find(value.getStringValue()) : null;
              if (type != null) {
                types.add(type.getDescriptorForType());
              }
              register(value, types);
            });
  }

  private static String typeUrl(Message typedStruct) {
    return (String) field(typedStruct, "type_url");
  }

  private static Object field(Message message, String name) {
    return message.getField(message.getDescriptorForType().findFieldByName(name));
  }
}
