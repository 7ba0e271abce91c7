package dev.afterack.alerts;

import dev.afterack.model.ClockSteps;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives an {@link EngineRun} in real time: one thread for it, and one for its store. */
final class EngineThreads {
  private static final Logger log = LoggerFactory.getLogger(EngineThreads.class);

  private static final long SHORTEST_TICK_MILLIS = 100;
  private static final long LONGEST_TICK_MILLIS = 1000;
  private static final int TICKS_PER_GROUP_WAIT = 8;
  private static final long STOP_SECONDS = 5;

  /** What other threads may read. */
  record View(
      List<CurrentAlert> alerts, List<ReceiverStatus> receivers, @Nullable String storeError) {
    static final View EMPTY = new View(List.of(), List.of(), null);
  }

  private final ScheduledThreadPoolExecutor engineThread = newThread("afterack-alerts");
  private final ScheduledThreadPoolExecutor storeThread = newThread("afterack-alert-store");
  private final CountDownLatch woundDown = new CountDownLatch(1);
  private final Supplier<FleetState> fleet;
  private final InstantSource clock;
  private final ClockSteps steps;
  private final EngineRun run;
  private volatile View view = View.EMPTY;
  private volatile boolean stopping;
  private volatile long tickMillis = LONGEST_TICK_MILLIS;

  private EngineThreads(
      AlertStore store, Supplier<FleetState> fleet, InstantSource clock, AlertSettings settings) {
    this.fleet = fleet;
    this.clock = clock;
    this.steps = new ClockSteps(clock, System::nanoTime);
    this.run =
        new EngineRun(
            store, storeThread, settings, new SecureRandom(), this::wake, clock.instant());
  }

  static EngineThreads start(
      AlertStore store,
      Supplier<FleetState> fleet,
      InstantSource clock,
      AlertSettings settings,
      List<Receiver> receivers) {
    EngineThreads threads = new EngineThreads(store, fleet, clock, settings);
    threads.run.configure(settings, receivers);
    threads.view = new View(List.of(), threads.run.receivers(clock.instant()), null);
    threads.tickMillis = tickMillis(settings);
    threads.engineThread.execute(threads::tick);
    return threads;
  }

  void configure(AlertSettings settings, List<Receiver> receivers) {
    tickMillis = tickMillis(settings);
    engineThread.execute(() -> run.configure(settings, receivers));
    wake();
  }

  void rereadSilences() {
    engineThread.execute(run::rereadSilences);
    wake();
  }

  View view() {
    return view;
  }

  void stop() {
    stopping = true;
    wake();
    try {
      if (!woundDown.await(STOP_SECONDS, TimeUnit.SECONDS)) {
        log.warn(
            "Alerts stopped before a delivery or a write had ended, so a message may be sent again");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    engineThread.shutdownNow();
    // Not interrupted, which would close an embedded database's file.
    storeThread.shutdown();
  }

  private void tick() {
    if (stopping) {
      deliver();
    } else {
      guarded(
          () -> {
            run.evaluate(fleet.get(), now());
            publish(run.alerts());
          });
    }
    var unused = engineThread.schedule(this::tick, tickMillis, TimeUnit.MILLISECONDS);
  }

  private void wake() {
    engineThread.execute(this::deliver);
  }

  private void deliver() {
    guarded(
        () -> {
          if (!stopping) {
            run.deliver(now());
            publish(view.alerts());
          } else if (run.windDown(clock.instant())) {
            woundDown.countDown();
          }
        });
  }

  private Instant now() {
    Duration step = steps.take();
    if (!step.isZero()) {
      run.shift(step);
    }
    return clock.instant();
  }

  private void publish(List<CurrentAlert> alerts) {
    view = new View(alerts, run.receivers(clock.instant()), run.storeError());
  }

  private static void guarded(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      // The executor would swallow it, and end the ticks.
      log.error("Failed to evaluate or deliver alerts", e);
    }
  }

  private static long tickMillis(AlertSettings settings) {
    long wanted = settings.groupWait().toMillis() / TICKS_PER_GROUP_WAIT;
    return Math.max(SHORTEST_TICK_MILLIS, Math.min(wanted, LONGEST_TICK_MILLIS));
  }

  private static ScheduledThreadPoolExecutor newThread(String name) {
    return new ScheduledThreadPoolExecutor(
        1,
        work -> {
          Thread thread = new Thread(work, name);
          thread.setDaemon(true);
          return thread;
        },
        new ThreadPoolExecutor.DiscardPolicy());
  }
}
