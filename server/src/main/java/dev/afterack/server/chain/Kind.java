package dev.afterack.server.chain;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Word;

/** What a node of the chain stands for: a resource, or a part of one. In the order of traffic. */
public enum Kind implements Word {
  LISTENER,
  /** One filter chain of a listener. */
  FILTERS,
  EXTENSION,
  /** One Wasm plugin. */
  WASM,
  SCOPED_ROUTE,
  ROUTE,
  VIRTUAL_HOST,
  CLUSTER,
  ENDPOINTS,
  SECRET,
  RUNTIME;

  static Kind of(ResourceKey key) {
    return valueOf(key.type().name());
  }

  boolean isPart() {
    return this == FILTERS || this == WASM;
  }
}
