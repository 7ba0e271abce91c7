package dev.afterack.controlplane;

import static dev.afterack.controlplane.PrivateKeys.REDACTED;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.ListValue;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.Value;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import udpa.annotations.Sensitive;

/**
 * Redacts as Envoy's config dump does, so that the two compare: under a field marked sensitive,
 * strings and bytes become {@code [redacted]}, other scalars are cleared and map keys stay. Beyond
 * that, it removes PEM private keys from every other field.
 */
final class Redactor {
  private static final Set<String> TYPED_STRUCTS =
      Set.of("xds.type.v3.TypedStruct", "udpa.type.v1.TypedStruct");
  private static final ByteString REDACTED_BYTES = ByteString.copyFromUtf8(REDACTED);
  private static final String REDACTED_BASE64 =
      Base64.getEncoder().encodeToString(REDACTED_BYTES.toByteArray());
  // The parser's own limit starts anew inside each Any.
  private static final int MAX_DEPTH = 200;

  private final MessageTypes types;

  Redactor(MessageTypes types) {
    this.types = types;
  }

  Any redact(Any resource) {
    return any(resource, false, 0);
  }

  private Any any(Any any, boolean sensitive, int depth) {
    Message unpacked = types.unpack(any);
    if (unpacked == null) {
      boolean unsafe =
          sensitive || types.find(any.getTypeUrl()) != null || PrivateKeys.occurIn(any.getValue());
      return unsafe ? any.toBuilder().clearValue().build() : any;
    }
    return any.toBuilder().setValue(message(unpacked, sensitive, depth).toByteString()).build();
  }

  private Message message(Message message, boolean sensitive, int depth) {
    if (depth > MAX_DEPTH) {
      return message.getDefaultInstanceForType();
    }
    if (message instanceof Any any) {
      return any(any, sensitive, depth + 1);
    }
    Descriptor type = message.getDescriptorForType();
    if (TYPED_STRUCTS.contains(type.getFullName())) {
      return typedStruct(message, sensitive);
    }
    Message.Builder redacted = message.toBuilder();
    UnknownFieldSet unknown = message.getUnknownFields();
    if (!unknown.asMap().isEmpty() && (sensitive || PrivateKeys.occurIn(unknown.toByteString()))) {
      redacted.setUnknownFields(UnknownFieldSet.getDefaultInstance());
    }
    message
        .getAllFields()
        .forEach(
            (field, value) -> {
              boolean mapKey = type.getOptions().getMapEntry() && field.getNumber() == 1;
              boolean hide = !mapKey && (sensitive || isSensitive(field));
              redactField(redacted, field, value, hide, depth + 1);
            });
    return redacted.build();
  }

  private void redactField(
      Message.Builder into, FieldDescriptor field, Object value, boolean sensitive, int depth) {
    switch (field.getJavaType()) {
      case MESSAGE, STRING, BYTE_STRING -> {
        if (value instanceof List<?> items) {
          into.clearField(field);
          items.forEach(item -> into.addRepeatedField(field, value(item, sensitive, depth)));
        } else {
          into.setField(field, value(value, sensitive, depth));
        }
      }
      default -> {
        if (sensitive) {
          into.clearField(field);
        }
      }
    }
  }

  private Object value(Object value, boolean sensitive, int depth) {
    if (value instanceof String text) {
      return sensitive ? REDACTED : PrivateKeys.remove(text);
    }
    if (value instanceof ByteString bytes) {
      return sensitive ? REDACTED_BYTES : PrivateKeys.remove(bytes);
    }
    return message((Message) value, sensitive, depth);
  }

  /** A TypedStruct holds another type's JSON form, so that type says what is sensitive in it. */
  private Message typedStruct(Message message, boolean sensitive) {
    Descriptor wrapper = message.getDescriptorForType();
    FieldDescriptor value = wrapper.findFieldByName("value");
    if (!message.hasField(value)) {
      return message;
    }
    Descriptor type = descriptor((String) message.getField(wrapper.findFieldByName("type_url")));
    return message.toBuilder()
        .setField(value, jsonObject((Struct) message.getField(value), type, sensitive))
        .build();
  }

  private Struct jsonObject(Struct object, @Nullable Descriptor declared, boolean sensitive) {
    Descriptor type = actualType(object, declared);
    boolean typedStruct = type != null && TYPED_STRUCTS.contains(type.getFullName());
    Struct.Builder redacted = Struct.newBuilder();
    object
        .getFieldsMap()
        .forEach(
            (key, value) -> {
              FieldDescriptor field = type == null ? null : fieldNamed(type, key);
              boolean hide = sensitive || (field != null && isSensitive(field));
              if (key.equals("@type")) {
                redacted.putFields(key, value);
              } else if (typedStruct && key.equals("value")) {
                Descriptor inner = descriptor(text(object, "type_url") + text(object, "typeUrl"));
                redacted.putFields(key, wrap(jsonObject(value.getStructValue(), inner, hide)));
              } else if (field != null && field.isMapField() && value.hasStructValue()) {
                redacted.putFields(key, jsonMap(value.getStructValue(), field, hide));
              } else {
                redacted.putFields(key, json(value, field, hide));
              }
            });
    return redacted.build();
  }

  private Value jsonMap(Struct map, FieldDescriptor field, boolean sensitive) {
    FieldDescriptor values = field.getMessageType().findFieldByName("value");
    Struct.Builder redacted = Struct.newBuilder();
    map.getFieldsMap()
        .forEach((key, value) -> redacted.putFields(key, json(value, values, sensitive)));
    return wrap(redacted.build());
  }

  private Value json(Value value, @Nullable FieldDescriptor field, boolean sensitive) {
    FieldDescriptor.JavaType kind = field == null ? null : field.getJavaType();
    if (value.hasStructValue()) {
      Descriptor type =
          field != null && kind == FieldDescriptor.JavaType.MESSAGE ? field.getMessageType() : null;
      return wrap(jsonObject(value.getStructValue(), type, sensitive));
    }
    if (value.hasListValue()) {
      ListValue.Builder items = ListValue.newBuilder();
      value
          .getListValue()
          .getValuesList()
          .forEach(item -> items.addValues(json(item, field, sensitive)));
      return Value.newBuilder().setListValue(items).build();
    }
    if (!value.hasStringValue()) {
      return sensitive ? Value.newBuilder().setNullValueValue(0).build() : value;
    }
    String text = value.getStringValue();
    String redacted;
    if (kind == FieldDescriptor.JavaType.BYTE_STRING) {
      redacted = sensitive ? REDACTED_BASE64 : base64WithoutKeys(text);
    } else {
      redacted = sensitive ? REDACTED : PrivateKeys.remove(text);
    }
    return Value.newBuilder().setStringValue(redacted).build();
  }

  private static String base64WithoutKeys(String text) {
    try {
      ByteString bytes =
          ByteString.copyFrom(Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
      return PrivateKeys.occurIn(bytes)
          ? Base64.getEncoder().encodeToString(PrivateKeys.remove(bytes).toByteArray())
          : text;
    } catch (IllegalArgumentException notBase64) {
      return REDACTED_BASE64;
    }
  }

  private @Nullable Descriptor actualType(Struct object, @Nullable Descriptor declared) {
    return object.containsFields("@type") ? descriptor(text(object, "@type")) : declared;
  }

  private @Nullable Descriptor descriptor(String typeUrl) {
    Message type = types.find(typeUrl);
    return type == null ? null : type.getDescriptorForType();
  }

  private static @Nullable FieldDescriptor fieldNamed(Descriptor type, String key) {
    return type.getFields().stream()
        .filter(field -> field.getName().equals(key) || field.getJsonName().equals(key))
        .findFirst()
        .orElse(null);
  }

  private static String text(Struct object, String key) {
    return object.getFieldsOrDefault(key, Value.getDefaultInstance()).getStringValue();
  }

  private static Value wrap(Struct object) {
    return Value.newBuilder().setStructValue(object).build();
  }

  private static boolean isSensitive(FieldDescriptor field) {
    // A descriptor built at run time keeps the option as an unknown field.
    return field.getOptions().getExtension(Sensitive.sensitive)
        || field
            .getOptions()
            .getUnknownFields()
            .getField(Sensitive.SENSITIVE_FIELD_NUMBER)
            .getVarintList()
            .contains(1L);
  }
}
