package dev.afterack.collector.saved;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.JsonFormat;
import dev.afterack.collector.csds.MessageTypes;
import dev.afterack.collector.wire.Times;
import dev.afterack.model.content.Value;
import java.time.Instant;
import java.util.Base64;

/**
 * Turns proto JSON back into messages. Unlike {@code JsonFormat}, it keeps what it does not know as
 * unknown bytes, just as an answer over gRPC would have them.
 */
final class ProtoMessages {
  private static final int UNUSED_FIELD_NUMBER = 500_000_000;

  private ProtoMessages() {}

  /** Takes field names in snake_case. */
  static void merge(Value json, Message.Builder message) {
    for (String name : json.fields()) {
      Value value = json.get(name);
      FieldDescriptor field = message.getDescriptorForType().findFieldByName(name);
      if (value.isPresent()
          && !name.equals(Value.TYPE)
          && (field == null || !set(message, field, value))) {
        UnknownFieldSet.Field bytes =
            UnknownFieldSet.Field.newBuilder()
                .addLengthDelimited(ByteString.copyFromUtf8(name + value))
                .build();
        message.mergeUnknownFields(
            UnknownFieldSet.newBuilder().addField(UNUSED_FIELD_NUMBER, bytes).build());
      }
    }
  }

  private static boolean set(Message.Builder message, FieldDescriptor field, Value value) {
    FieldDescriptor values =
        field.isMapField() ? field.getMessageType().findFieldByName("value") : field;
    if (!holdsPlainMessages(values)) {
      return parse(message, field, value);
    }
    if (field.isMapField()) {
      for (String key : value.fields()) {
        Message.Builder entry = message.newBuilderForField(field);
        parse(entry, field.getMessageType().findFieldByName("key"), new Value.Text(key));
        set(entry, values, value.get(key));
        message.addRepeatedField(field, entry.build());
      }
    } else if (field.isRepeated()) {
      value.items().forEach(item -> message.addRepeatedField(field, child(message, field, item)));
    } else {
      message.setField(field, child(message, field, value));
    }
    return true;
  }

  private static boolean holdsPlainMessages(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
        && (isAny(field.getMessageType()) || !isWellKnown(field.getMessageType()));
  }

  private static boolean isAny(Descriptor type) {
    return type.getFullName().equals("google.protobuf.Any");
  }

  private static boolean isWellKnown(Descriptor type) {
    return type.getFullName().startsWith("google.protobuf.");
  }

  private static boolean parse(Message.Builder message, FieldDescriptor field, Value value) {
    // A YAML library that loads and saves a time respells it.
    boolean isTime =
        field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
            && field.getMessageType().equals(Timestamp.getDescriptor());
    Instant time = isTime ? Times.parse(value.text()) : null;
    Value spelled = time == null ? value : new Value.Text(time.toString());
    try {
      JsonFormat.parser().merge("{\"" + field.getName() + "\":" + spelled + "}", message);
      return true;
    } catch (InvalidProtocolBufferException doesNotFit) {
      return false;
    }
  }

  private static Message child(Message.Builder parent, FieldDescriptor field, Value json) {
    if (isAny(field.getMessageType())) {
      return Any.newBuilder()
          .setTypeUrl(json.get(Value.TYPE).text())
          .setValue(packed(json))
          .build();
    }
    Message.Builder child = parent.newBuilderForField(field);
    merge(json, child);
    return child.build();
  }

  private static ByteString packed(Value json) {
    Message type = MessageTypes.find(json.typeName());
    try {
      // This is how grpcurl prints a type that it does not have.
      if (json.has("@value")) {
        return ByteString.copyFrom(Base64.getMimeDecoder().decode(json.get("@value").text()));
      }
      if (type == null) {
        return json.fields().isEmpty()
            ? ByteString.EMPTY
            : ByteString.copyFromUtf8(json.toString());
      }
      Message.Builder message = type.newBuilderForType();
      if (isWellKnown(type.getDescriptorForType())) {
        JsonFormat.parser().merge(json.has("value") ? json.get("value").toString() : "{}", message);
      } else {
        merge(json, message);
      }
      return message.build().toByteString();
    } catch (InvalidProtocolBufferException | IllegalArgumentException doesNotFit) {
      return ByteString.copyFromUtf8(json.toString());
    }
  }
}
