package dev.afterack.samples.testbed;

import io.envoyproxy.controlplane.cache.VersionedResource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The resources of one type for one node: those intended, and those that streams may have. */
final class Shelf {
  final ResourceType type;
  final Map<String, VersionedResource<?>> intended = new LinkedHashMap<>();
  final Set<String> withheld = new HashSet<>();
  boolean silent;
  String version = "0";

  private Map<String, VersionedResource<?>> offered = new LinkedHashMap<>();

  Shelf(ResourceType type) {
    this.type = type;
  }

  Map<String, VersionedResource<?>> offered() {
    return offered;
  }

  void updateOffer() {
    var next = new LinkedHashMap<>(intended);
    for (String name : withheld) {
      // To leave out a listener or cluster that was sent before would remove it.
      VersionedResource<?> earlier = type.isWildcard() ? offered.get(name) : null;
      if (earlier == null) {
        next.remove(name);
      } else {
        next.put(name, earlier);
      }
    }
    offered = next;
  }
}
