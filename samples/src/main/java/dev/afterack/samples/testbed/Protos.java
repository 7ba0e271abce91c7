package dev.afterack.samples.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.util.Map;

/** Turns JSON into Envoy's messages. It checks field names, and none of Envoy's constraints. */
final class Protos {
  private static final Map<String, String> JAVA_PACKAGES =
      Map.of(
          "envoy", "io.envoyproxy.",
          "google", "com.",
          "xds", "com.github.",
          "udpa", "com.github.udpa.");

  private Protos() {}

  static Message parse(ResourceType type, JsonNode json) {
    // Loading only the types in use is far cheaper than a registry of the whole API.
    var registry = JsonFormat.TypeRegistry.newBuilder();
    json.findValuesAsText("@type").forEach(t -> registry.add(prototype(t).getDescriptorForType()));
    Message.Builder builder = type.prototype().newBuilderForType();
    try {
      JsonFormat.parser().usingTypeRegistry(registry.build()).merge(json.toString(), builder);
    } catch (InvalidProtocolBufferException e) {
      throw new TestBedException(e.getMessage() + "\nin this " + type.word() + ": " + json, e);
    }
    return builder.build();
  }

  static Message prototype(String typeUrl) {
    String name = typeUrl.substring(typeUrl.lastIndexOf('/') + 1);
    String javaPackage = JAVA_PACKAGES.getOrDefault(name.replaceFirst("\\..*", ""), "");
    String className = javaPackage + name.replaceAll("(?<=\\.[A-Z]\\w{0,99})\\.", "\\$");
    try {
      return (Message) Class.forName(className).getMethod("getDefaultInstance").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new TestBedException(
          "unknown type " + name + " (wrap a newer one in xds.type.v3.TypedStruct)", e);
    }
  }
}
