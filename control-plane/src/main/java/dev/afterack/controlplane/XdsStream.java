package dev.afterack.controlplane;

import io.envoyproxy.envoy.config.core.v3.Node;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One open xDS stream. Its times are ticks of {@link OpenStreams}, which only order events. */
final class XdsStream {
  final long openedAt;
  final Map<String, TypeLedger> ledgers = new ConcurrentHashMap<>();
  private final String defaultTypeUrl;
  volatile long heardAt;
  volatile @Nullable Node node;

  XdsStream(String defaultTypeUrl, long openedAt) {
    this.defaultTypeUrl = defaultTypeUrl;
    this.openedAt = openedAt;
  }

  boolean aggregated() {
    return defaultTypeUrl.isEmpty();
  }

  /** Outside ADS, a message may leave its type to the service that it was sent on. */
  String typeUrl(String stated) {
    return stated.isEmpty() ? defaultTypeUrl : stated;
  }
}
