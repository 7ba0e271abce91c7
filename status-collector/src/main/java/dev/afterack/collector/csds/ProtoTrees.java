package dev.afterack.collector.csds;

import static dev.afterack.model.content.Value.Redacted.PLACEHOLDER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.FieldMask;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.ListValue;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.FieldMaskUtil;
import com.google.protobuf.util.Timestamps;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns protobuf into the tree that Envoy's config dump gives for the same message. {@code
 * JsonFormat} cannot: it gives up on a whole resource for one type that it does not know.
 */
final class ProtoTrees {
  /** Beside {@link Value#UNDECODED}: the fingerprint of the bytes that could not be decoded. */
  static final String UNKNOWN_BYTES = "@unknown";

  /**
   * Holds a TypedStruct's JSON where it is not in Envoy's spelling, out of the way of comparison.
   */
  static final String AS_SENT = "@as_sent";

  // The parser's own limit starts anew inside each Any.
  private static final int MAX_DEPTH = 150;
  private static final Value TRUE = new Value.Flag(true);
  private static final String WRAPPERS = "google/protobuf/wrappers.proto";

  /** The files whose messages have a JSON form of their own. */
  private static final Set<String> WELL_KNOWN =
      Set.of(
          WRAPPERS,
          "google/protobuf/any.proto",
          "google/protobuf/duration.proto",
          "google/protobuf/field_mask.proto",
          "google/protobuf/struct.proto",
          "google/protobuf/timestamp.proto");

  private ProtoTrees() {}

  /** The raw tree: nothing in it is redacted yet. */
  static Value of(Message message) {
    return message(message, 0);
  }

  private static Value message(Message message, int depth) {
    if (depth > MAX_DEPTH) {
      return Struct.of(undecoded(new HashMap<>(), message.toByteString()));
    }
    return isWellKnown(message)
        ? wellKnown(generated(message), depth)
        : Struct.of(fields(message, depth));
  }

  private static boolean isWellKnown(Message message) {
    return WELL_KNOWN.contains(message.getDescriptorForType().getFile().getName());
  }

  private static Map<String, Value> fields(Message message, int depth) {
    Map<String, Value> fields = new HashMap<>();
    Message.Builder unreadable = null;
    for (Map.Entry<FieldDescriptor, Object> set : message.getAllFields().entrySet()) {
      if (isReadable(set.getValue())) {
        fields.put(set.getKey().getName(), field(set.getKey(), set.getValue(), depth + 1));
      } else {
        unreadable = unreadable == null ? message.newBuilderForType() : unreadable;
        unreadable.setField(set.getKey(), set.getValue());
      }
    }
    if (TypedStructs.isOne(message) && fields.containsKey("value")) {
      Message typed = TypedStructs.unpack(generated(message));
      if (typed != null && !isWellKnown(typed)) {
        fields.put("value", message(typed, depth + 1));
      } else if (TypedStructs.mayBeRespelled(message)) {
        fields.compute(
            "value", (name, json) -> Struct.of(Map.of(Value.UNDECODED, TRUE, AS_SENT, json)));
      }
    }
    ByteString unknown = message.getUnknownFields().toByteString();
    if (unreadable != null) {
      unknown = unknown.concat(unreadable.buildPartial().toByteString());
    }
    return unknown.isEmpty() ? fields : undecoded(fields, unknown);
  }

  /** False where Envoy's dump would spell the field in a way that we cannot know. */
  private static boolean isReadable(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().allMatch(ProtoTrees::isReadable);
    }
    if (value instanceof EnumValueDescriptor constant) {
      return constant.getIndex() >= 0;
    }
    if (value instanceof ByteString bytes) {
      return isReadable(bytes.toString(ISO_8859_1));
    }
    // The sender cut a key out of a longer value. Certificates beside it are still worth reading.
    return !(value instanceof String text
        && text.contains(PLACEHOLDER)
        && !text.equals(PLACEHOLDER)
        && !text.contains("-----BEGIN CERTIFICATE-----"));
  }

  private static Value field(FieldDescriptor field, Object value, int depth) {
    if (!(value instanceof List<?> items)) {
      return single(field, value, depth);
    }
    if (!field.isMapField()) {
      return new Value.Items(items.stream().map(item -> single(field, item, depth)).toList());
    }
    Descriptor entryType = field.getMessageType();
    FieldDescriptor keys = entryType.findFieldByName("key");
    FieldDescriptor values = entryType.findFieldByName("value");
    Map<String, Value> entries = new HashMap<>();
    for (Object item : items) {
      Message entry = (Message) item;
      entries.put(
          single(keys, entry.getField(keys), depth).text(),
          single(values, entry.getField(values), depth));
    }
    return Struct.of(entries);
  }

  private static Value single(FieldDescriptor field, Object value, int depth) {
    return switch (field.getType()) {
      case MESSAGE, GROUP -> message((Message) value, depth);
      case STRING -> new Value.Text((String) value);
      case BYTES ->
          new Value.Text(Base64.getEncoder().encodeToString(((ByteString) value).toByteArray()));
      case BOOL -> new Value.Flag((Boolean) value);
      case ENUM -> constant((EnumValueDescriptor) value);
      case INT32, SINT32, SFIXED32 -> new Value.Numeral((Integer) value);
      case UINT32, FIXED32 -> new Value.Numeral((double) Integer.toUnsignedLong((Integer) value));
      case INT64, SINT64, SFIXED64 -> new Value.Text(value.toString());
      case UINT64, FIXED64 -> new Value.Text(Long.toUnsignedString((Long) value));
      case FLOAT -> real(asPrinted((Float) value));
      case DOUBLE -> real((Double) value);
    };
  }

  private static Value constant(EnumValueDescriptor constant) {
    if (constant.getType().getFullName().equals("google.protobuf.NullValue")) {
      return Value.ABSENT;
    }
    return constant.getIndex() < 0
        ? new Value.Numeral(constant.getNumber())
        : new Value.Text(constant.getName());
  }

  private static Value real(double value) {
    return Double.isFinite(value)
        ? new Value.Numeral(value)
        : new Value.Text(Double.toString(value));
  }

  /** C++ prints a float with six digits if they give it back, and otherwise with nine. */
  private static double asPrinted(float value) {
    if (!Float.isFinite(value)) {
      return value;
    }
    BigDecimal exact = new BigDecimal(value);
    BigDecimal six = exact.round(new MathContext(6, RoundingMode.HALF_EVEN));
    return six.floatValue() == value
        ? six.doubleValue()
        : exact.round(new MathContext(9, RoundingMode.HALF_EVEN)).doubleValue();
  }

  private static Value wellKnown(Message message, int depth) {
    if (message instanceof Any any) {
      return any(any, depth);
    }
    if (message instanceof Duration duration && Durations.isValid(duration)) {
      return new Value.Text(Durations.toString(duration));
    }
    if (message instanceof Timestamp timestamp && Timestamps.isValid(timestamp)) {
      return new Value.Text(Timestamps.toString(timestamp));
    }
    if (message instanceof FieldMask mask) {
      return new Value.Text(FieldMaskUtil.toJsonString(mask));
    }
    if (message instanceof com.google.protobuf.Value) {
      return message.getAllFields().entrySet().stream()
          .map(kind -> single(kind.getKey(), kind.getValue(), depth + 1))
          .findFirst()
          .orElse(Value.ABSENT);
    }
    Descriptor type = message.getDescriptorForType();
    if (message instanceof com.google.protobuf.Struct
        || message instanceof ListValue
        || type.getFile().getName().equals(WRAPPERS)) {
      FieldDescriptor only = type.getFields().get(0);
      return field(only, message.getField(only), depth);
    }
    return Struct.of(undecoded(new HashMap<>(), message.toByteString()));
  }

  private static Value any(Any any, int depth) {
    if (any.equals(Any.getDefaultInstance())) {
      return Struct.EMPTY;
    }
    Message unpacked = unpackDynamic(any);
    Map<String, Value> fields = new HashMap<>();
    if (unpacked == null) {
      undecoded(fields, any.getValue());
    } else if (isWellKnown(unpacked)) {
      fields.put("value", message(unpacked, depth + 1));
    } else {
      fields.putAll(fields(unpacked, depth + 1));
    }
    fields.put(Value.TYPE, new Value.Text(any.getTypeUrl()));
    return Struct.of(fields);
  }

  /** Null if we do not have the type, or the bytes are not of that type. */
  static @Nullable Message unpack(Any any) {
    Message type = MessageTypes.find(any.getTypeUrl());
    try {
      return type == null ? null : type.getParserForType().parseFrom(any.getValue());
    } catch (InvalidProtocolBufferException malformed) {
      return null;
    }
  }

  /**
   * As {@link #unpack}, by the type's descriptor alone. To walk a generated message would load the
   * class and builder of every type that it could hold, which stay in memory for good.
   */
  static @Nullable Message unpackDynamic(Any any) {
    Message type = MessageTypes.find(any.getTypeUrl());
    try {
      if (type == null) {
        return null;
      }
      Message message = DynamicMessage.parseFrom(type.getDescriptorForType(), any.getValue());
      // Of a oneof's message that is sent twice it keeps the last, where Envoy merges them.
      return message.getSerializedSize() == any.getValue().size() ? message : unpack(any);
    } catch (InvalidProtocolBufferException malformed) {
      return null;
    }
  }

  /** For the few types that are read through their own classes. */
  private static Message generated(Message message) {
    if (!(message instanceof DynamicMessage)) {
      return message;
    }
    String name = message.getDescriptorForType().getFullName();
    return Objects.requireNonNull(
        unpack(Any.newBuilder().setTypeUrl(name).setValue(message.toByteString()).build()), name);
  }

  private static Map<String, Value> undecoded(Map<String, Value> fields, ByteString bytes) {
    fields.put(Value.UNDECODED, TRUE);
    fields.put(UNKNOWN_BYTES, new Value.Redacted(fingerprint(bytes)));
    return fields;
  }

  private static String fingerprint(ByteString bytes) {
    return Hashing.sha256().hashBytes(bytes.asReadOnlyByteBuffer()).toString();
  }
}
