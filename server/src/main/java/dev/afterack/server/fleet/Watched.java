package dev.afterack.server.fleet;

import dev.afterack.model.Assessment;
import dev.afterack.model.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * A proxy and the admin API that it is read from.
 *
 * @param admin null if only a control plane knows of it
 */
public record Watched(Proxy proxy, @Nullable SourceStatus admin) {
  public String id() {
    return proxy.id();
  }

  public Assessment assessment() {
    return proxy.assessment();
  }
}
