package dev.afterack.collector.wire;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import dev.afterack.collector.content.Contents;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;

/** Finds a resource's contents by its raw bytes, so that a fleet parses and redacts each once. */
final class SeenResources {
  private static final int MAX_REMEMBERED = 200_000;

  private final Contents contents;
  private final Cache<HashCode, Content> byBytes =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).weakValues().build();

  SeenResources(Contents contents) {
    this.contents = contents;
  }

  Content admit(ResourceType type, Json resource) {
    if (resource instanceof ParsedJson) {
      return contents.admit(type, resource.isObject() ? resource.tree() : Struct.EMPTY);
    }
    HashCode key = resource.hash(type.name());
    Content content = byBytes.getIfPresent(key);
    if (content == null) {
      content = contents.admit(type, resource.isObject() ? resource.kept().tree() : Struct.EMPTY);
      byBytes.put(key, content);
    }
    return content;
  }
}
