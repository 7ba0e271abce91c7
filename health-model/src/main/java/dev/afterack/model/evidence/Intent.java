package dev.afterack.model.evidence;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import java.time.Instant;
import java.util.Map;

/**
 * What a control plane says about one node.
 *
 * @param readAt when the request began, on our clock
 * @param connected false if the control plane answered and does not list this node
 * @param resources those that it names
 * @param types its status for each type as a whole, where it names no resources
 */
public record Intent(
    Instant readAt,
    String nodeId,
    String nodeCluster,
    boolean connected,
    Map<ResourceKey, Intended> resources,
    Map<ResourceType, Intended> types) {

  public static Intent notListed(Instant readAt, String nodeId) {
    return new Intent(readAt, nodeId, "", false, Map.of(), Map.of());
  }
}
