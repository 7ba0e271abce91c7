package dev.afterack.samples.rollout;

import dev.afterack.controlplane.client.AfterackClient;
import dev.afterack.controlplane.client.Outcome;
import dev.afterack.controlplane.client.Proxies;
import dev.afterack.controlplane.client.ResourceId;
import dev.afterack.controlplane.client.Wanted;
import java.time.Duration;
import java.util.List;

/** Gives a release to one proxy, then to all, and takes it back unless it is proved to work. */
public final class CanaryRollout {
  /** Hears how each step ended, before the next begins. */
  public interface Observer {
    void finished(Release release, List<String> proxies, Outcome outcome);
  }

  /**
   * It must outlast Envoy's {@code --drain-time-s}, since old connections keep the old listener.
   */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final XdsServer xds;
  private final AfterackClient afterack;
  private final List<String> fleet;
  private final Observer observer;
  private Release current;

  /** The first proxy of the fleet is the canary. All of them have the {@code current} release. */
  public CanaryRollout(
      XdsServer xds,
      AfterackClient afterack,
      List<String> fleet,
      Release current,
      Observer observer) {
    this.xds = xds;
    this.afterack = afterack;
    this.fleet = List.copyOf(fleet);
    this.current = current;
    this.observer = observer;
  }

  /** Returns whether the whole fleet now runs {@code next}. */
  public synchronized boolean rollOut(Release next) {
    String canary = fleet.get(0);
    if (advance(next, List.of(canary), Proxies.id(canary))
        && advance(next, fleet, Proxies.all().expecting(fleet.size()))) {
      current = next;
      return true;
    }
    return false;
  }

  private boolean advance(Release next, List<String> proxies, Proxies asked) {
    boolean proved = false;
    try {
      proved = deliver(next, proxies, asked);
      return proved;
    } finally {
      // Also after a timeout, or if Afterack refuses to answer: what is unproved does not stay.
      if (!proved) {
        deliver(current, proxies, asked);
      }
    }
  }

  private boolean deliver(Release release, List<String> proxies, Proxies asked) {
    proxies.forEach(proxy -> xds.publish(proxy, release));
    ResourceId listener = ResourceId.listener(release.listenerOf().apply(proxies.get(0)).getName());
    Outcome outcome = afterack.awaitEffective(listener, Wanted.intended(), asked, PATIENCE).join();
    observer.finished(release, proxies, outcome);
    return outcome.isEffective();
  }
}
