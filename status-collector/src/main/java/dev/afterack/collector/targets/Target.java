package dev.afterack.collector.targets;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;

/** A proxy to poll, with the labels that discovery gave it. */
public record Target(AdminAddress address, Map<String, String> labels) {
  public Target {
    labels = ImmutableSortedMap.copyOf(labels);
  }
}
