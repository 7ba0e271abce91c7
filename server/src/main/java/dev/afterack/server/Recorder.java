package dev.afterack.server;

import dev.afterack.alerts.ProblemLog;
import dev.afterack.model.Keepsake;
import dev.afterack.model.Outcome;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Transition;
import dev.afterack.server.fleet.Journal;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.StoredProxy;
import dev.afterack.server.metrics.Metrics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes what happens in the fleet on to the store, the metrics and the log. */
final class Recorder implements Journal {
  private static final Logger log = LoggerFactory.getLogger(Recorder.class);

  private final Store store;
  private final Metrics metrics;
  private final ProblemLog problems = new ProblemLog(log::info);

  Recorder(Store store, Metrics metrics) {
    this.store = store;
    this.metrics = metrics;
  }

  @Override
  public Map<String, StoredProxy> load() {
    return store.load();
  }

  @Override
  public void resumed(StoredProxy proxy) {
    problems.restore(proxy.proxyId(), proxy.keepsake().findings());
  }

  @Override
  public CompletableFuture<Void> record(
      String sourceKey, String proxyId, @Nullable Keepsake changed, List<Transition> transitions) {
    problems.accept(proxyId, transitions);
    return store.record(sourceKey, proxyId, changed, transitions);
  }

  @Override
  public void holdUntil(CompletableFuture<Void> shown) {
    store.holdUntil(shown);
  }

  @Override
  public void forget(String sourceKey) {
    store.forget(sourceKey);
  }

  @Override
  public void retired(String proxyId) {
    problems.forget(proxyId);
    store.retire(proxyId);
  }

  @Override
  public void holds(String proxyId, Map<ResourceKey, ResourceStatus> resources) {
    store.keepLastGood(proxyId, resources);
  }

  @Override
  public void assessed(Outcome outcome) {
    metrics.observe(outcome);
  }

  @Override
  public void polled(SourceStatus status) {
    metrics.polled(status.kind().word(), status.ok());
  }

  @Override
  public void sourceChanged(SourceStatus status) {
    if (status.error() == null) {
      log.info("Reading {} {} works again", status.kind().word(), status.address());
    } else {
      log.warn("Cannot read {} source: {}", status.kind().word(), status.error());
    }
  }
}
