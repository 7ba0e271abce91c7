package dev.afterack.collector.csds;

import com.github.xds.type.v3.TypedStruct;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.HashMap;
import java.util.Map;

/** Does for a control plane's JSON what {@link TypedStructs} does for its protobuf. */
public final class TypedStructTrees {
  private TypedStructTrees() {}

  /** The raw tree, with the value of each TypedStruct as Envoy would dump it. */
  public static Value asDumped(Value tree) {
    if (tree instanceof Value.Items) {
      return new Value.Items(tree.items().stream().map(TypedStructTrees::asDumped).toList());
    }
    if (!(tree instanceof Struct struct)) {
      return tree;
    }
    Map<String, Value> fields = new HashMap<>();
    if (tree.get(Value.TYPE).text().endsWith(".TypedStruct")
        && tree.get("value") instanceof Struct) {
      struct.forEach(fields::put);
      fields.put("value", reprinted(tree));
    } else {
      struct.forEach((name, member) -> fields.put(name, asDumped(member)));
    }
    return Struct.of(fields);
  }

  private static Value reprinted(Value typedStruct) {
    TypedStruct.Builder message =
        TypedStruct.newBuilder().setTypeUrl(typedStruct.get("type_url").text());
    try {
      JsonFormat.parser().merge(typedStruct.get("value").toString(), message.getValueBuilder());
    } catch (InvalidProtocolBufferException nestsTooDeeply) {
      return Struct.of(Map.of(Value.UNDECODED, new Value.Flag(true)));
    }
    return ProtoTrees.of(message.build()).get("value");
  }
}
