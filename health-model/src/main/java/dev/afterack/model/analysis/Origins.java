package dev.afterack.model.analysis;

import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells the listeners and clusters that LDS and CDS delivered from those that came otherwise. */
public final class Origins {
  private static final Function<Value, Boolean> FETCHES_CLUSTERS =
      tree ->
          !Place.find(
                  tree, place -> place.value().has("odcds") || place.value().has("odcds_config"))
              .isEmpty();
  private static final Function<Scene, Boolean> USES_ODCDS =
      scene ->
          Stream.of(ResourceType.LISTENER, ResourceType.ROUTE, ResourceType.EXTENSION)
              .flatMap(type -> scene.graph().nodes(type).stream())
              .flatMap(node -> node.entries().stream())
              .anyMatch(entry -> entry.content().derived(FETCHES_CLUSTERS));

  private Origins() {}

  /**
   * Whether an entry surely came through its type's one subscription. What Envoy adds by itself,
   * such as a forward proxy's sub-cluster, has no version. Nothing marks a cluster that was fetched
   * on demand, so where any can be, no cluster is sure.
   */
  public static boolean isFromSubscription(Scene scene, ResourceType type, Dumped entry) {
    return entry.phase() != Dumped.Phase.STATIC
        && (type == ResourceType.LISTENER
            || (!entry.version().isEmpty() && !scene.shared(USES_ODCDS)));
  }
}
