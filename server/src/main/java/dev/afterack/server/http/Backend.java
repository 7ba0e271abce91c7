package dev.afterack.server.http;

import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.history.HistoryLog;
import dev.afterack.server.history.HistoryPage;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.Past;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the HTTP routes need from the running service. */
public interface Backend {
  FleetView view();

  Duration interval();

  String version();

  /** Asks for an early read of these proxies. It is the backend that limits the rate. */
  void pollSoon(Set<String> proxyIds);

  HistoryPage history(HistoryQuery query);

  HistoryLog log();

  Past past();

  /** The Prometheus text. */
  String metrics();

  /** Why history cannot be written at the moment; null if it can. */
  @Nullable String storeTrouble();

  boolean isStalled();

  /** A backend that only shows a fleet has no alerts and no config file. */
  default Operations operations() {
    return ViewOnly.INSTANCE;
  }
}
