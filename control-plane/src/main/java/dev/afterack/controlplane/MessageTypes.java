package dev.afterack.controlplane;

import com.google.common.base.Splitter;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the generated class behind a type URL, loading only the types that are met. */
final class MessageTypes {
  // What Envoy, xds, udpa and Google put before a proto package to make the Java one.
  private static final List<String> JAVA_PREFIXES =
      List.of("io.envoyproxy.", "com.github.", "com.github.udpa.", "com.", "");

  private final Map<String, Optional<Message>> byName = new ConcurrentHashMap<>();

  MessageTypes(List<Message> named) {
    for (Message type : named) {
      byName.put(
          type.getDescriptorForType().getFullName(), Optional.of(type.getDefaultInstanceForType()));
    }
  }

  /** The type's default instance, or null if it is not on the class path. */
  @Nullable Message find(String typeUrl) {
    String name = typeUrl.substring(typeUrl.lastIndexOf('/') + 1);
    return byName.computeIfAbsent(name, MessageTypes::load).orElse(null);
  }

  /** Null if the type is unknown or the bytes are not of that type. */
  @Nullable Message unpack(Any any) {
    Message type = find(any.getTypeUrl());
    try {
      return type == null ? null : type.getParserForType().parseFrom(any.getValue());
    } catch (InvalidProtocolBufferException malformed) {
      return null;
    }
  }

  private static Optional<Message> load(String protoName) {
    String className = className(protoName);
    return JAVA_PREFIXES.stream()
        .flatMap(prefix -> defaultInstance(prefix + className).stream())
        .filter(type -> type.getDescriptorForType().getFullName().equals(protoName))
        .findFirst();
  }

  private static String className(String protoName) {
    StringBuilder name = new StringBuilder();
    String separator = "";
    for (String part : Splitter.on('.').omitEmptyStrings().split(protoName)) {
      name.append(separator).append(part);
      separator = Character.isUpperCase(part.charAt(0)) ? "$" : ".";
    }
    return name.toString();
  }

  private static Optional<Message> defaultInstance(String className) {
    try {
      Class<?> type = Class.forName(className, false, MessageTypes.class.getClassLoader());
      return Message.class.isAssignableFrom(type)
          ? Optional.of((Message) type.getMethod("getDefaultInstance").invoke(null))
          : Optional.empty();
    } catch (ReflectiveOperationException | LinkageError absent) {
      return Optional.empty();
    }
  }
}
