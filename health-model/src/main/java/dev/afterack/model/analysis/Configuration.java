package dev.afterack.model.analysis;

import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import java.util.ArrayList;
import java.util.List;

/** Whether a proxy has been given its listeners and clusters at all. */
public final class Configuration {
  private Configuration() {}

  /** The types that the bootstrap subscribes to, and that have never arrived. */
  public static List<ResourceType> neverArrived(Scene scene) {
    Value sources = scene.admin().process().bootstrapTree().get("dynamic_resources");
    List<ResourceType> types = new ArrayList<>();
    if (sources.has("lds_config") && isEmpty(scene, ResourceType.LISTENER, Subscriptions.LDS)) {
      types.add(ResourceType.LISTENER);
    }
    if (sources.has("cds_config") && isEmpty(scene, ResourceType.CLUSTER, Subscriptions.CDS)) {
      types.add(ResourceType.CLUSTER);
    }
    return types;
  }

  private static boolean isEmpty(Scene scene, ResourceType type, String prefix) {
    return scene.graph().knows(type)
        && scene.counters().value(prefix + "update_success") == 0
        && scene.graph().nodes(type).stream()
            .allMatch(node -> node.inPhase(Dumped.Phase.STATIC) != null);
  }

  /** Empty if a proxy whose listeners and clusters were read is configured. */
  public static String whyIncomplete(Scene scene) {
    if (scene.isGrpc()) {
      return GrpcCache.of(scene).isEmpty() ? "The application has asked for no listener yet." : "";
    }

    List<String> lacking = neverArrived(scene).stream().map(type -> type.noun() + "s").toList();
    return lacking.isEmpty()
        ? ""
        : "No " + String.join(" or ", lacking) + " have arrived from the control plane.";
  }
}
