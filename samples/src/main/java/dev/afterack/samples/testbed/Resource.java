package dev.afterack.samples.testbed;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** One xDS resource. Immutable; {@link Resources} makes the usual ones. */
public class Resource {
  private final ResourceType type;
  private final ObjectNode json;

  Resource(ResourceType type, ObjectNode json) {
    this.type = type;
    this.json = json;
  }

  public static Resource of(ResourceType type, String yaml) {
    return new Resource(type, Yaml.parseObject(yaml));
  }

  public final ResourceType type() {
    return type;
  }

  public final String name() {
    return json.path(type == ResourceType.ENDPOINTS ? "cluster_name" : "name").asText();
  }

  /** A copy with {@code yaml} merged in: mappings merge, null removes, and lists replace. */
  public Resource with(String yaml) {
    return with("", yaml);
  }

  /** The same, at a JSON pointer such as {@code /virtual_hosts/0}. */
  public Resource with(String pointer, String yaml) {
    return new Resource(type, merged(pointer, yaml));
  }

  final ObjectNode merged(String pointer, String yaml) {
    ObjectNode copy = json();
    Yaml.merge(copy.withObject(JsonPointer.compile(pointer)), Yaml.parseObject(yaml));
    return copy;
  }

  final ObjectNode json() {
    return json.deepCopy();
  }

  @Override
  public final String toString() {
    return type.word() + " " + name();
  }
}
