package dev.afterack.collector.istiod;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.collector.csds.TypedStructTrees;
import dev.afterack.collector.saved.Respelling;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Turns istiod's config dump into redacted contents, spelled as Envoy would dump them. Secrets and
 * extension configs are skipped: the Istio agent adds to the one, and rewrites the other.
 */
final class DumpReader {
  static final Set<ResourceType> TYPES =
      Sets.immutableEnumSet(
          ResourceType.LISTENER, ResourceType.ROUTE, ResourceType.CLUSTER, ResourceType.ENDPOINTS);

  private static final JsonFactory JSON = new JsonFactory();
  private static final int MAX_REMEMBERED = 200_000;

  private record Shelf(ResourceType type, String message) {}

  /** By the path to a resource below {@code configs}. */
  private static final Map<String, Shelf> SHELVES =
      Map.of(
          "/dynamicActiveClusters/cluster",
              new Shelf(ResourceType.CLUSTER, "envoy.config.cluster.v3.Cluster"),
          "/dynamicListeners/activeState/listener",
              new Shelf(ResourceType.LISTENER, "envoy.config.listener.v3.Listener"),
          "/dynamicRouteConfigs/routeConfig",
              new Shelf(ResourceType.ROUTE, "envoy.config.route.v3.RouteConfiguration"),
          "/dynamicEndpointConfigs/endpointConfig",
              new Shelf(ResourceType.ENDPOINTS, "envoy.config.endpoint.v3.ClusterLoadAssignment"));

  private final Contents contents;
  private final Cache<HashCode, Content> byBytes =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).weakValues().build();
  private final Interner<ResourceKey> keys = Interners.newWeakInterner();

  DumpReader(Contents contents) {
    this.contents = contents;
  }

  Map<ResourceKey, Content> read(byte[] body) throws IOException {
    Map<ResourceKey, Content> found = new HashMap<>();
    try (JsonParser parser = JSON.createParser(body)) {
      if (parser.nextToken() != JsonToken.START_OBJECT
          || !"configs".equals(parser.nextFieldName())) {
        throw new JsonParseException(parser, "not a config dump");
      }
      parser.nextToken();
      walk(parser, body, "", found);
    }
    return found;
  }

  private void walk(JsonParser parser, byte[] body, String path, Map<ResourceKey, Content> found)
      throws IOException {
    Shelf shelf = SHELVES.get(path);
    if (shelf != null && parser.hasToken(JsonToken.START_OBJECT)) {
      int start = (int) parser.currentTokenLocation().getByteOffset();
      parser.skipChildren();
      Content content =
          admit(shelf, body, start, (int) parser.currentLocation().getByteOffset() - start);
      String name =
          content
              .tree()
              .get(shelf.type() == ResourceType.ENDPOINTS ? "cluster_name" : "name")
              .text();
      found.put(keys.intern(new ResourceKey(shelf.type(), name)), content);
    } else if (SHELVES.keySet().stream().noneMatch(known -> known.startsWith(path + "/"))) {
      parser.skipChildren();
    } else if (parser.hasToken(JsonToken.START_ARRAY)) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        walk(parser, body, path, found);
      }
    } else if (parser.hasToken(JsonToken.START_OBJECT)) {
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        parser.nextToken();
        walk(parser, body, path + "/" + field, found);
      }
    }
  }

  /** The proxies of a mesh share most resources, so each is parsed once. */
  private Content admit(Shelf shelf, byte[] body, int start, int length) throws IOException {
    HashCode key =
        Hashing.sha256()
            .newHasher()
            .putUnencodedChars(shelf.message())
            .putBytes(body, start, length)
            .hash();
    Content content = byBytes.getIfPresent(key);
    if (content == null) {
      try (JsonParser parser = JSON.createParser(body, start, length)) {
        Value spelled = Respelling.of(JsonTrees.read(parser), shelf.message());
        content = contents.admit(shelf.type(), TypedStructTrees.asDumped(spelled));
      }
      byBytes.put(key, content);
    }
    return content;
  }
}
