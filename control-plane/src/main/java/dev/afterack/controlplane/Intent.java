package dev.afterack.controlplane;

import io.envoyproxy.controlplane.cache.NodeGroup;
import io.envoyproxy.controlplane.cache.Resources;
import io.envoyproxy.controlplane.cache.Snapshot;
import io.envoyproxy.controlplane.cache.SnapshotCache;
import io.envoyproxy.controlplane.cache.VersionedResource;
import io.envoyproxy.envoy.config.core.v3.Node;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the cache holds of one type for one node. */
record Intent(String version, Map<String, VersionedResource<?>> resources) {

  interface Source {
    /** Returns null where only the responses can tell what is intended. */
    @Nullable Intent find(Node node, Subscription subscription);
  }

  static <T> Source inSnapshots(SnapshotCache<T, ?> cache, NodeGroup<T> nodeGroup) {
    return (node, subscription) -> {
      Resources.ResourceType type =
          Resources.TYPE_URLS_TO_RESOURCE_TYPE.get(subscription.typeUrl());
      if (type == null) {
        return null;
      }
      Snapshot snapshot = cache.getSnapshot(nodeGroup.hash(node));
      if (snapshot == null) {
        return new Intent("", Map.of());
      }
      return new Intent(
          snapshot.version(type, List.copyOf(subscription.names())),
          snapshot.versionedResources(type));
    };
  }
}
