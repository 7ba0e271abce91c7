package dev.afterack.server.metrics;

import dev.afterack.model.Proxy;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Computes the fleet's gauges anew at each scrape, so that no series outlives its subject. */
final class FleetCollector implements MultiCollector {
  private final Supplier<? extends Collection<Proxy>> fleet;
  private final Detail detail;

  FleetCollector(Supplier<? extends Collection<Proxy>> fleet, Detail detail) {
    this.fleet = fleet;
    this.detail = detail;
  }

  @Override
  public MetricSnapshots collect() {
    Gauges gauges = new Gauges();
    if (detail == Detail.PROXY) {
      fleet.get().forEach(proxy -> report(gauges, proxy.id(), List.of(proxy)));
    } else {
      report(gauges, null, fleet.get());
    }
    return gauges.snapshots();
  }

  private void report(Gauges gauges, @Nullable String label, Collection<Proxy> proxies) {
    Group group = new Group(gauges, label);
    proxies.forEach(proxy -> group.add(proxy.assessment()));
    group.finish(detail.maxResourceStates());
  }
}
