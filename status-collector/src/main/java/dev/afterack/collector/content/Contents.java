package dev.afterack.collector.content;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Structs;
import dev.afterack.model.content.Value;

/**
 * The fleet's resource contents, each held once and for as long as anything refers to it. It is
 * safe for use by many threads.
 */
public final class Contents {
  private final Interner<Content> shared = Interners.newWeakInterner();

  /**
   * Normalises and redacts a resource, and returns the shared instance with those contents.
   *
   * @param type {@link ResourceType#PROXY} for a bootstrap
   * @param rawTree the resource's own message, with or without its {@code "@type"}
   */
  public Content admit(ResourceType type, Value rawTree) {
    Value tree = Structs.without(rawTree, Value.TYPE);
    Value normal =
        switch (type) {
          case ENDPOINTS -> EndpointSets.normalise(tree);
          case PROXY -> Structs.with(tree, "node", Structs.without(tree.get("node"), "extensions"));
          default -> tree;
        };
    return shared.intern(Content.of(Redaction.ofResource(normal)));
  }
}
