package dev.afterack.alerts;

import dev.afterack.model.Proxy;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A fault in one place.
 *
 * @param proxy null where the place is a control plane
 * @param outage the control-plane outage that explains it; null if none does
 */
record Occurrence(
    @Nullable Proxy proxy, String message, String fix, Instant since, @Nullable Fault outage) {
  Map<String, String> labels() {
    return proxy == null ? Map.of() : proxy.labels();
  }
}
