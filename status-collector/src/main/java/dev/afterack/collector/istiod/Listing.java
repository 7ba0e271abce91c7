package dev.afterack.collector.istiod;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.collector.content.Redaction;
import dev.afterack.collector.wire.Times;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Intended;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One answer of {@code /debug/syncz}.
 *
 * @param proxies the Envoys, by istiod's name for them
 * @param names of every connection, ztunnels and repeats too: a {@code proxyID} may match any
 */
record Listing(Map<String, Map<ResourceType, TypeStatus>> proxies, List<String> names) {
  private static final JsonFactory JSON = new JsonFactory();

  /**
   * @param flatPrefix begins the two fields that are all that older releases give
   */
  private record Kind(ResourceType type, String message, String flatPrefix) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(ResourceType.CLUSTER, "envoy.config.cluster.v3.Cluster", "cluster"),
          new Kind(ResourceType.LISTENER, "envoy.config.listener.v3.Listener", "listener"),
          new Kind(ResourceType.ROUTE, "envoy.config.route.v3.RouteConfiguration", "route"),
          new Kind(
              ResourceType.ENDPOINTS, "envoy.config.endpoint.v3.ClusterLoadAssignment", "endpoint"),
          new Kind(
              ResourceType.EXTENSION,
              "envoy.config.core.v3.TypedExtensionConfig",
              "extensionconfig"),
          new Kind(
              ResourceType.SECRET, "envoy.extensions.transport_sockets.tls.v3.Secret", "secret"));

  static Listing read(byte[] body) throws IOException {
    Map<String, Map<ResourceType, TypeStatus>> proxies = new HashMap<>();
    List<String> names = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(body)) {
      if (parser.nextToken() != JsonToken.START_ARRAY) {
        throw new JsonParseException(parser, "not a list");
      }
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        Value entry = JsonTrees.read(parser);
        String name = entry.get("proxy").text();
        if (name.isEmpty()) {
          throw new JsonParseException(parser, "an entry names no proxy");
        }
        names.add(name);
        Map<ResourceType, TypeStatus> types = types(entry);
        if (!types.isEmpty()) {
          proxies.merge(name, types, Listing::worse);
        }
      }
    }
    return new Listing(proxies, names);
  }

  /** The ids in an answer of {@code /debug/connections}. */
  static List<String> connectionIds(byte[] body) throws IOException {
    try (JsonParser parser = JSON.createParser(body)) {
      return JsonTrees.read(parser).get("clients").items().stream()
          .map(client -> client.get("connectionId").text())
          .toList();
    }
  }

  private static Map<ResourceType, TypeStatus> types(Value entry) {
    Map<ResourceType, TypeStatus> types = new EnumMap<>(ResourceType.class);
    for (Kind kind : KINDS) {
      Value status = entry.get("resources").get("type.googleapis.com/" + kind.message());
      String flatSent = entry.get(kind.flatPrefix() + "_sent").text();
      if (status.isPresent()) {
        types.put(
            kind.type(),
            new TypeStatus(
                status.get("sent").text(),
                status.get("acked").text(),
                time(status.get("sentTime").text()),
                Redaction.ofText(status.get("lastError").text())));
      } else if (!flatSent.isEmpty()) {
        String acked = entry.get(kind.flatPrefix() + "_acked").text();
        types.put(kind.type(), new TypeStatus(flatSent, acked, null, ""));
      }
    }
    return types;
  }

  /** Go writes the year 1 for "never". */
  private static @Nullable Instant time(String text) {
    Instant time = Times.parse(text);
    return time != null && time.isAfter(Instant.EPOCH) ? time : null;
  }

  /** One name on two connections: a reconnect, or namesakes in two clusters. */
  private static Map<ResourceType, TypeStatus> worse(
      Map<ResourceType, TypeStatus> first, Map<ResourceType, TypeStatus> second) {
    second.forEach(
        (type, status) ->
            first.merge(
                type,
                status,
                (one, other) ->
                    one.delivery() == Intended.Delivery.ACKED || !other.error().isEmpty()
                        ? other
                        : one));
    return first;
  }
}
