package dev.afterack.server.alerts;

import dev.afterack.alerts.AlertEngine;
import dev.afterack.alerts.CurrentAlert;
import dev.afterack.alerts.FleetState;
import dev.afterack.alerts.ReceiverStatus;
import dev.afterack.alerts.Silence;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Receivers;
import dev.afterack.server.config.AlertConfig;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.history.StoredAlerts;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The alert engine, fed from the fleet view, kept in the store and set up by the config. */
public final class Alerting implements AlertDesk, AutoCloseable {
  private final AlertEngine engine;
  private final Receivers factory;
  private final Silences silences;
  private volatile AlertConfig config;
  private volatile boolean running;
  private volatile BooleanSupplier leads = () -> true;
  private volatile Supplier<AlertsSeen> leaders = () -> AlertsSeen.NONE;

  public Alerting(Vertx vertx, StoredAlerts store, FleetView view, AlertConfig config) {
    this.engine = new AlertEngine(store, () -> stateOf(view));
    this.factory = new Receivers(vertx);
    this.silences = new Silences(store, engine::silencesChanged);
    this.config = config;
    configure(config);
  }

  public void start() {
    engine.start();
    running = true;
  }

  /** Another replica sends the alerts from now on. */
  public void stop() {
    running = false;
    engine.stop();
  }

  /** Among replicas: whether this one may send, and what to show while another does. */
  public void sendOnlyWhile(BooleanSupplier leading, Supplier<AlertsSeen> seenByLeader) {
    leads = leading;
    leaders = seenByLeader;
  }

  @Override
  public boolean sends() {
    return running;
  }

  public AlertsSeen seen() {
    return new AlertsSeen(engine.alerts(), engine.receivers());
  }

  /** What fires and what waits is kept, for each receiver that keeps its name. */
  public void configure(AlertConfig next) {
    engine.configure(
        next.settings(),
        next.receivers().stream()
            .map(one -> new LeadersReceiver(factory.create(one), () -> leads.getAsBoolean()))
            .toList());
    config = next;
  }

  @Override
  public List<CurrentAlert> alerts() {
    return running ? engine.alerts() : leaders.get().alerts();
  }

  @Override
  public List<ReceiverStatus> receivers() {
    return running ? engine.receivers() : leaders.get().receivers();
  }

  @Override
  public @Nullable String kindOf(String receiver) {
    return config.receiver(receiver).map(ReceiverSettings::kind).orElse(null);
  }

  @Override
  public @Nullable String storeError() {
    return engine.storeError();
  }

  @Override
  public List<Silence> silences() {
    return silences.all();
  }

  @Override
  public boolean addSilence(Silence silence, Instant now) {
    return silences.add(silence, now);
  }

  @Override
  public Optional<Silence> endSilence(String id, Instant now) {
    return silences.end(id, now);
  }

  @Override
  public void close() {
    engine.stop();
    factory.close();
  }

  private static FleetState stateOf(FleetView view) {
    // Read first: once it is false, the proxies that it waited for are in the view.
    boolean joining = view.isJoining() || (view.arePodsInDoubt() && view.all().isEmpty());
    Map<String, String> down = new TreeMap<>();
    Map<String, String> failing = new TreeMap<>();
    for (SourceStatus source : view.sources()) {
      String error = source.error();
      if (source.kind() == SourceStatus.Kind.CSDS && error != null) {
        down.put(source.address(), error);
      } else if (source.kind() != SourceStatus.Kind.ADMIN && error != null) {
        failing.put(source.kind().word() + " " + source.address(), error);
      }
    }
    return new FleetState(view.proxies(), joining, down, failing);
  }
}
