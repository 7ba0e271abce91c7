package dev.afterack.collector.csds;

import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.protobuf.Message;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the generated class for a type URL. Envoy has over a thousand, so each loads when met. */
public final class MessageTypes {
  /** What Envoy, xds, udpa and Google put before a proto package to make the Java one. */
  private static final List<String> JAVA_PREFIXES =
      List.of("io.envoyproxy.", "com.github.", "com.github.udpa.", "com.", "io.", "");

  private static final Pattern PROTO_NAME = Pattern.compile("[\\w.]{1,300}");
  private static final LoadingCache<String, Optional<Message>> BY_NAME =
      CacheBuilder.newBuilder().maximumSize(4096).build(CacheLoader.from(MessageTypes::load));

  private MessageTypes() {}

  static String nameIn(String typeUrl) {
    return typeUrl.substring(typeUrl.lastIndexOf('/') + 1);
  }

  /** The type's default instance; null if we do not have that type. */
  public static @Nullable Message find(String typeUrl) {
    String name = nameIn(typeUrl);
    return PROTO_NAME.matcher(name).matches() ? BY_NAME.getUnchecked(name).orElse(null) : null;
  }

  private static Optional<Message> load(String protoName) {
    StringBuilder className = new StringBuilder();
    String separator = "";
    for (String part : Splitter.on('.').omitEmptyStrings().split(protoName)) {
      className.append(separator).append(part);
      separator = Character.isUpperCase(part.charAt(0)) ? "$" : ".";
    }
    return JAVA_PREFIXES.stream()
        .flatMap(prefix -> defaultInstance(prefix + className).stream())
        .filter(type -> type.getDescriptorForType().getFullName().equals(protoName))
        .findFirst();
  }

  private static Optional<Message> defaultInstance(String className) {
    try {
      // The name came over the network: nothing is initialised until it is known for a message.
      Class<?> type = Class.forName(className, false, MessageTypes.class.getClassLoader());
      if (!Message.class.isAssignableFrom(type)) {
        return Optional.empty();
      }
      // Not getMethod, which would load every class that any of the methods names.
      MethodHandle getter =
          MethodHandles.publicLookup()
              .findStatic(type, "getDefaultInstance", MethodType.methodType(type));
      return Optional.of(
          (Message) MethodHandleProxies.asInterfaceInstance(Supplier.class, getter).get());
    } catch (ReflectiveOperationException | LinkageError absent) {
      return Optional.empty();
    }
  }
}
