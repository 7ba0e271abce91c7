package dev.afterack.collector.istiod;

import java.util.Optional;

/** istiod knows a proxy as {@code POD.NAMESPACE}, the third of a node id's four parts. */
public final class ProxyNames {
  private ProxyNames() {}

  /** Empty for a node id that istiod would refuse. */
  public static Optional<String> of(String nodeId) {
    String[] parts = nodeId.split("~", -1);
    return parts.length == 4 && !parts[2].isEmpty() ? Optional.of(parts[2]) : Optional.empty();
  }
}
