package dev.afterack.server;

import dev.afterack.server.alerts.Alerting;
import dev.afterack.server.cli.ServeCommand;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.ListenAddress;
import dev.afterack.server.config.ReloadStatus;
import dev.afterack.server.config.Settings;
import dev.afterack.server.fleet.Fleet;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.history.SharedStore;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.StoreException;
import dev.afterack.server.http.HttpFront;
import dev.afterack.server.kube.PodSource;
import dev.afterack.server.metrics.Metrics;
import dev.afterack.server.replicas.Replicas;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code afterack serve} inside your own JVM. Several can run, each with its own data directory.
 */
public final class AfterackServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(AfterackServer.class);

  private final Deque<Runnable> stops;
  private final URI uri;
  private final Reloader reloader;

  private AfterackServer(Deque<Runnable> stops, URI uri, Reloader reloader) {
    this.stops = stops;
    this.uri = uri;
    this.reloader = reloader;
  }

  /**
   * Starts the service, and returns once it answers.
   *
   * @param serveArgs what would follow {@code afterack serve}; port 0 in {@code --listen} picks one
   * @throws IllegalArgumentException with the message that the command would print
   */
  public static AfterackServer start(String... serveArgs) {
    Supplier<Settings> source = () -> ServeCommand.settingsFrom(serveArgs);
    return start(source.get(), source);
  }

  /** The same, from settings that are already read. */
  public static AfterackServer start(Settings settings) {
    return start(settings, () -> settings);
  }

  /** The same, with where a reload gets new ones. */
  public static AfterackServer start(Settings settings, Supplier<Settings> reread) {
    Deque<Runnable> stops = new ArrayDeque<>();
    try {
      return startParts(settings, reread, stops);
    } catch (StoreException e) {
      stopAll(stops);
      throw new BadInputException(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      stopAll(stops);
      throw e;
    }
  }

  /** Where it answers, such as {@code http://127.0.0.1:9480/}. */
  public URI uri() {
    return uri;
  }

  /** Reads the config file again, as SIGHUP does. A wrong file changes nothing. */
  public ReloadStatus reload() {
    return reloader.reload();
  }

  /** Stops polling, writes what is left and frees the port. Calling it again does nothing. */
  @Override
  public synchronized void close() {
    stopAll(stops);
  }

  private static AfterackServer startParts(
      Settings settings, Supplier<Settings> reread, Deque<Runnable> stops) {
    Store store = Store.open(settings.store());
    stops.push(store::close);
    store.startHeartbeat();
    Vertx vertx = Runtimes.vertx();
    stops.push(() -> vertx.close().await());
    FleetView view = new FleetView();
    SharedStore shared = store.shared();
    if (shared != null) {
      Replicas.share(view);
    }
    // The lease must outlast the fleet and the alerts, which stop in reverse order.
    Deque<Runnable> leaving = new ArrayDeque<>();
    stops.push(() -> stopAll(leaving));
    Metrics metrics = new Metrics(view::ownProxies, settings.metricsDetail());

    Fleet fleet =
        Fleet.start(
            vertx,
            settings.sources().forServing(),
            settings.policy(),
            new Recorder(store, metrics),
            view);
    stops.push(fleet::close);
    fleet.keepReadinessGates();
    PodSource pods = fleet.pods();
    if (pods != null) {
      pods.measure(metrics, settings.policy().interval());
    }

    Alerting alerting = new Alerting(vertx, store.alerts(), view, settings.alerts());
    stops.push(alerting::close);
    Replicas replicas =
        shared == null
            ? null
            : new Replicas(shared, view, fleet.ownership(), alerting, settings.policy().interval());
    if (replicas != null) {
      leaving.push(replicas::close);
      stops.push(replicas::stop);
    }
    metrics.watch(alerting);
    metrics.gauge(
        "afterack_store_healthy",
        "1 while history and alerts are being written, else 0.",
        () ->
            store.trouble() == null
                    && alerting.storeError() == null
                    && (replicas == null || replicas.trouble() == null)
                ? 1
                : 0);
    metrics.counter(
        "afterack_store_dropped_transitions",
        "Transitions left out of history because the store's buffer was full.",
        store::droppedTransitions);
    Reloader reloader = new Reloader(reread, settings, alerting, metrics);
    reloader.onReload(next -> fleet.reconfigure(next.sources(), next.policy().overrides()));
    Service service =
        new Service(
            view,
            settings.policy().interval(),
            Version.current(),
            fleet,
            replicas,
            store,
            metrics,
            reloader);
    HttpFront front =
        HttpFront.listen(vertx, settings.listen(), settings.tls(), settings.auth(), service);
    stops.push(front::close);
    reloader.onReload(next -> front.admit(next.auth()));
    stops.push(reloader::close);
    // Last, so that a process which cannot have its port notifies nobody.
    if (replicas == null) {
      alerting.start();
    } else {
      replicas.start();
    }
    ListenAddress bound = settings.listen().withPort(front.port());
    String authority =
        bound.ip().isAnyLocalAddress() ? "127.0.0.1:" + bound.port() : bound.toString();
    String scheme = settings.tls() == null ? "http://" : "https://";
    return new AfterackServer(stops, URI.create(scheme + authority + "/"), reloader);
  }

  private static void stopAll(Deque<Runnable> stops) {
    while (!stops.isEmpty()) {
      try {
        stops.pop().run();
      } catch (RuntimeException e) {
        log.warn("A part failed to stop", e);
      }
    }
  }
}
