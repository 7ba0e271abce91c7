package dev.afterack.samples.testbed;

import com.google.common.collect.Maps;
import com.google.protobuf.Message;
import io.envoyproxy.controlplane.cache.Resources;
import io.envoyproxy.controlplane.cache.Snapshot;
import io.envoyproxy.controlplane.cache.VersionedResource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What is intended for one node, under the versions that its streams are sent. */
final class IntendedSnapshot extends Snapshot {
  private record OfType(String version, Map<String, VersionedResource<?>> resources) {}

  private static final OfType NONE = new OfType("", Map.of());

  private final Map<Resources.ResourceType, OfType> types =
      new EnumMap<>(Resources.ResourceType.class);

  IntendedSnapshot(Xds xds) {
    Resources.TYPE_URLS_TO_RESOURCE_TYPE.forEach(
        (url, type) -> {
          Shelf shelf = xds.shelf(ResourceType.ofUrl(url));
          types.put(type, new OfType(shelf.version, Map.copyOf(shelf.intended)));
        });
  }

  @Override
  public String version(Resources.ResourceType type, List<String> names) {
    return types.getOrDefault(type, NONE).version();
  }

  @Override
  public Map<String, ? extends Message> resources(Resources.ResourceType type) {
    return Maps.transformValues(versionedResources(type), one -> (Message) one.resource());
  }

  @Override
  public Map<String, VersionedResource<? extends Message>> versionedResources(
      Resources.ResourceType type) {
    return Map.copyOf(types.getOrDefault(type, NONE).resources());
  }
}
