package dev.afterack.alerts;

import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates alerts and delivers them, on threads of its own. It may be started and stopped any
 * number of times, and each start rebuilds everything from the store. Only one engine may run on a
 * store at a time. Thread-safe.
 */
public final class AlertEngine implements AutoCloseable {
  private final AlertStore store;
  private final Supplier<FleetState> fleet;
  private final InstantSource clock;
  private @Nullable AlertSettings settings;
  private List<Receiver> receivers = List.of();
  private volatile @Nullable EngineThreads running;

  public AlertEngine(AlertStore store, Supplier<FleetState> fleet) {
    this(store, fleet, InstantSource.system());
  }

  public AlertEngine(AlertStore store, Supplier<FleetState> fleet, InstantSource clock) {
    this.store = store;
    this.fleet = fleet;
    this.clock = clock;
  }

  /**
   * Sets or swaps the settings and receivers. A receiver keeps its alerts and outbox by its name.
   *
   * @throws IllegalArgumentException if a name is empty or taken, or a route names no such receiver
   */
  public synchronized void configure(
      AlertSettings newSettings, List<? extends Receiver> newReceivers) {
    checkNames(newSettings, newReceivers);
    settings = newSettings;
    receivers = List.copyOf(newReceivers);
    EngineThreads threads = running;
    if (threads != null) {
      threads.configure(newSettings, receivers);
    }
  }

  /** Returns at once; it does nothing if the engine runs already. Configure it first. */
  public synchronized void start() {
    if (settings == null) {
      throw new IllegalStateException("The alert engine has no settings yet");
    }
    if (running == null) {
      running = EngineThreads.start(store, fleet, clock, settings, receivers);
    }
  }

  /** Waits a few seconds at most, for deliveries under way and for the last write. */
  public synchronized void stop() {
    EngineThreads threads = running;
    running = null;
    if (threads != null) {
      threads.stop();
    }
  }

  @Override
  public void close() {
    stop();
  }

  /** Has the silences read now. Those that another process writes are noticed within seconds. */
  public void silencesChanged() {
    EngineThreads threads = running;
    if (threads != null) {
      threads.rereadSilences();
    }
  }

  /** The alerts that have not resolved, worst first; none while it is stopped. */
  public List<CurrentAlert> alerts() {
    return view().alerts();
  }

  /** In the order of the config; none while it is stopped. */
  public List<ReceiverStatus> receivers() {
    return view().receivers();
  }

  /** Why the store cannot be read or written; null if it can. */
  public @Nullable String storeError() {
    return view().storeError();
  }

  private EngineThreads.View view() {
    EngineThreads threads = running;
    return threads == null ? EngineThreads.View.EMPTY : threads.view();
  }

  private static void checkNames(AlertSettings settings, List<? extends Receiver> receivers) {
    Set<String> names = new TreeSet<>();
    for (Receiver receiver : receivers) {
      if (receiver.name().isEmpty() || !names.add(receiver.name())) {
        throw new IllegalArgumentException(
            "receiver: \"" + receiver.name() + "\" (expected: a name of its own)");
      }
    }
    for (AlertRoute route : settings.routes()) {
      for (String name : route.receivers()) {
        if (!names.contains(name)) {
          throw new IllegalArgumentException(
              "route: " + name + " (expected: one of the receivers " + names + ")");
        }
      }
    }
  }
}
