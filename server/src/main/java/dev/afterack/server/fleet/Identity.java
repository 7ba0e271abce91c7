package dev.afterack.server.fleet;

import dev.afterack.model.Keepsake;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The node that a proxy says it is. It is stored among the keepsake's notes, so that a proxy that
 * is down when Afterack starts keeps its id and still matches a selector on its cluster.
 *
 * @param nodeId null until the proxy was first seen; empty if it has none
 */
record Identity(@Nullable String nodeId, String cluster) {
  static final Identity UNKNOWN = new Identity(null, "");
  private static final String NODE = "fleet.node";
  private static final String CLUSTER = "fleet.cluster";

  static Identity storedIn(Keepsake keepsake) {
    return new Identity(keepsake.notes().get(NODE), keepsake.notes().getOrDefault(CLUSTER, ""));
  }

  /** The keepsake as the model made it. */
  static Keepsake removedFrom(Keepsake keepsake) {
    return UNKNOWN.addedTo(keepsake);
  }

  Keepsake addedTo(Keepsake keepsake) {
    Map<String, String> notes = new HashMap<>(keepsake.notes());
    notes.remove(NODE);
    notes.remove(CLUSTER);
    if (nodeId != null) {
      notes.put(NODE, nodeId);
      notes.put(CLUSTER, cluster);
    }
    return new Keepsake(
        keepsake.processStart(),
        keepsake.verdict(),
        keepsake.sync(),
        keepsake.findings(),
        keepsake.states(),
        Map.copyOf(notes));
  }
}
