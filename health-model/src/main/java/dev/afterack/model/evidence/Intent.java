package dev.afterack.model.evidence;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a control plane says about one node.
 *
 * @param readAt when the request began, on our clock
 * @param connected false if the control plane answered and does not list this node
 * @param resources those that it names
 * @param types its status for each type as a whole, where it names no resources
 * @param withheld null unless contents are lacking that this control plane can give
 */
public record Intent(
    Instant readAt,
    String nodeId,
    String nodeCluster,
    boolean connected,
    Map<ResourceKey, Intended> resources,
    Map<ResourceType, Intended> types,
    @Nullable Withheld withheld) {

  /**
   * Contents that are read apart from the status, and are not current.
   *
   * @param awaited the types whose contents are expected to come again
   */
  public record Withheld(Set<ResourceType> awaited, BlindSpot spot) {
    /** The name of the blind spot while they only wait for their turn. */
    public static final String QUEUED = "queued contents";
  }

  public Intent(
      Instant readAt,
      String nodeId,
      String nodeCluster,
      boolean connected,
      Map<ResourceKey, Intended> resources,
      Map<ResourceType, Intended> types) {
    this(readAt, nodeId, nodeCluster, connected, resources, types, null);
  }

  /** The same, about the node that goes by this id. */
  public Intent about(String id) {
    return new Intent(readAt, id, nodeCluster, connected, resources, types, withheld);
  }

  /** The same, as if it were read at another time. */
  public Intent readAs(Instant time) {
    return new Intent(time, nodeId, nodeCluster, connected, resources, types, withheld);
  }

  public static Intent notListed(Instant readAt, String nodeId) {
    return new Intent(readAt, nodeId, "", false, Map.of(), Map.of());
  }
}
