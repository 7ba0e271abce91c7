package dev.afterack.collector.csds;

import dev.afterack.model.evidence.Intent;
import java.time.Instant;
import java.util.Map;

/**
 * One answer from a control plane.
 *
 * @param readAt when the request began, on our clock
 * @param nodes by node id
 */
public record CsdsSnapshot(Instant readAt, Map<String, Intent> nodes) {
  public CsdsSnapshot {
    nodes = Map.copyOf(nodes);
  }
}
