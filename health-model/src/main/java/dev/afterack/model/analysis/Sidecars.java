package dev.afterack.model.analysis;

import dev.afterack.model.ResourceStatus;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.EnvoyProcess;
import java.util.Locale;

/** Tells a mesh sidecar from other proxies. A sidecar has routes to every service in its mesh. */
public final class Sidecars {
  private Sidecars() {}

  /** By its node: Istio's node type, Consul's service id, or Kuma's proxy type. */
  public static boolean isSidecar(Scene scene) {
    EnvoyProcess process = scene.admin().process();
    Value metadata = process.bootstrapTree().at("node", "metadata");
    return process.nodeId().startsWith("sidecar~")
        || process.nodeId().endsWith("-sidecar-proxy")
        || metadata.get("dataplane.proxyType").text().equals("dataplane");
  }

  /** Whether a listener takes the workload's own traffic. One that was refused has no contents. */
  public static boolean isInbound(ResourceStatus listener) {
    Content content = listener.live() != null ? listener.live() : listener.intended();
    return content == null
        ? listener.key().name().toLowerCase(Locale.ROOT).contains("inbound")
            || listener.key().name().startsWith("public_listener:")
        : content.tree().get("traffic_direction").text().equals("INBOUND");
  }
}
