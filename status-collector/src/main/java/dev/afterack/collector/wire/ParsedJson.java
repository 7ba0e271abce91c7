package dev.afterack.collector.wire;

import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A JSON value that is a tree already. It answers as its bytes would. */
final class ParsedJson extends Json {
  private static final byte[] NO_BYTES = {};

  private final Value tree;

  private ParsedJson(Value tree) {
    super(NO_BYTES, 0, 0, Footprint.UNLIMITED);
    this.tree = tree;
  }

  /** Gives the pieces that {@link JsonSplitter} would: lists flattened, and no nulls. */
  static void split(Value value, Consumer<Json> pieces) {
    if (value instanceof Value.Items) {
      value.items().forEach(item -> split(item, pieces));
    } else if (value.isPresent()) {
      pieces.accept(new ParsedJson(value));
    }
  }

  @Override
  boolean isAbsent() {
    return false;
  }

  @Override
  boolean isObject() {
    return tree instanceof Struct;
  }

  @Override
  List<Json> all(String field) {
    List<Json> found = new ArrayList<>(1);
    split(tree.get(field), found::add);
    return found;
  }

  @Override
  String text() {
    return tree.text();
  }

  @Override
  Value tree() {
    return tree;
  }
}
