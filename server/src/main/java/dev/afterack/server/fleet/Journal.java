package dev.afterack.server.fleet;

import dev.afterack.model.Keepsake;
import dev.afterack.model.Outcome;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Transition;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.server.history.StoredProxy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Is told what happens in the fleet, and remembers it. By default it does neither. */
public interface Journal {
  Journal NONE = new Journal() {};

  /** What an earlier run left, by source key. */
  default Map<String, StoredProxy> load() {
    return Map.of();
  }

  /** A proxy carries on from what an earlier run, or another replica, left. */
  default void resumed(StoredProxy proxy) {}

  /** Called after every assessment. Completes when what is given would survive a crash. */
  default CompletableFuture<Void> record(
      String sourceKey, String proxyId, @Nullable Keepsake changed, List<Transition> transitions) {
    return CompletableFuture.completedFuture(null);
  }

  /** The view reflects what is recorded next only when this completes. Tell nobody before. */
  default void holdUntil(CompletableFuture<Void> shown) {}

  default void forget(String sourceKey) {}

  /** No proxy goes by this id any more. */
  default void retired(String proxyId) {}

  /** This evidence is about to be assessed. */
  default void assessing(String sourceKey, String proxyId, Evidence evidence, Instant now) {}

  default void assessed(Outcome outcome) {}

  /** The proxy's resources as just assessed, before its transitions are recorded. */
  default void holds(String proxyId, Map<ResourceKey, ResourceStatus> resources) {}

  /** A poll ended. */
  default void polled(SourceStatus status) {}

  /** A source began to fail, or answers again. */
  default void sourceChanged(SourceStatus status) {}
}
