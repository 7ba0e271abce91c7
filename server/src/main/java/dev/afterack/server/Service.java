package dev.afterack.server;

import dev.afterack.server.fleet.Fleet;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.history.HistoryLog;
import dev.afterack.server.history.HistoryPage;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.Past;
import dev.afterack.server.history.Store;
import dev.afterack.server.http.Backend;
import dev.afterack.server.http.Operations;
import dev.afterack.server.metrics.Metrics;
import dev.afterack.server.replicas.Replicas;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The running parts, as the HTTP routes see them. */
record Service(
    FleetView view,
    Duration interval,
    String version,
    Fleet fleet,
    @Nullable Replicas replicas,
    Store store,
    Metrics meters,
    Operations operations)
    implements Backend {
  @Override
  public void pollSoon(Set<String> proxyIds) {
    fleet.pollSoon(proxyIds);
    if (replicas != null) {
      replicas.pollSoon(proxyIds);
    }
  }

  @Override
  public HistoryPage history(HistoryQuery query) {
    return store.history(query);
  }

  @Override
  public HistoryLog log() {
    return store.log();
  }

  @Override
  public Past past() {
    return store.past();
  }

  @Override
  public String metrics() {
    return meters.scrape();
  }

  @Override
  public @Nullable String storeTrouble() {
    String trouble = store.trouble();
    if (trouble == null && replicas != null) {
      trouble = replicas.trouble();
    }
    return trouble != null ? trouble : operations.desk().storeError();
  }

  @Override
  public boolean isStalled() {
    return fleet.isStalled();
  }
}
