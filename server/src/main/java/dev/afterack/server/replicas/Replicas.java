package dev.afterack.server.replicas;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.afterack.model.ClockSteps;
import dev.afterack.server.alerts.Alerting;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Ownership;
import dev.afterack.server.history.SharedStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This process as one of those that share a PostgreSQL store, even if it is the only one. */
public final class Replicas implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Replicas.class);
  private static final long DUTY_MILLIS = 100;
  private static final Duration STOP_LIMIT = Duration.ofSeconds(5);

  private final SharedStore store;
  private final Board board;
  private final Timing timing;
  private final Alerting alerting;
  private final Membership membership;
  private final Exchange exchange;
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(
          3,
          new ThreadFactoryBuilder().setNameFormat("afterack-replicas-%d").setDaemon(true).build());
  private volatile boolean stopped;

  /** Makes a view show the proxies of all replicas. Call it before a fleet starts on the view. */
  public static void share(FleetView view) {
    view.shareThrough(new Board(view));
  }

  /** The view is one that was {@linkplain #share shared}. */
  public Replicas(
      SharedStore store, FleetView view, Ownership fleet, Alerting alerting, Duration interval) {
    this.store = store;
    this.board = (Board) Objects.requireNonNull(view.share());
    this.timing = Timing.of(interval);
    this.alerting = alerting;
    this.membership = new Membership(store, board, fleet, timing, this::assignAlerts);
    this.exchange =
        new Exchange(
            store,
            board,
            fleet,
            timing,
            new ClockSteps(Clock.systemUTC(), System::nanoTime),
            () -> alerting.sends() ? alerting.seen() : null);
    alerting.sendOnlyWhile(() -> board.standing().leads(), exchange::mirroredAlerts);
  }

  /** Takes a lease and a first share of the proxies, and runs the alerts whenever it leads. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tasks handle their own failures.
  public void start() {
    membership.round();
    long beat = timing.beat().toMillis();
    threads.scheduleWithFixedDelay(membership::round, beat, beat, TimeUnit.MILLISECONDS);
    threads.scheduleWithFixedDelay(this::attend, 0, DUTY_MILLIS, TimeUnit.MILLISECONDS);
    threads.execute(() -> exchange.run(() -> stopped));
  }

  /** Asks the other replicas for an early read of those among these proxies that they poll. */
  public void pollSoon(Set<String> proxyIds) {
    exchange.pollSoon(proxyIds);
  }

  /** Why the lease cannot be renewed; null if it can. */
  public @Nullable String trouble() {
    return membership.trouble();
  }

  /** Stops renewing and telling. Call it before the fleet and the alerts stop. */
  public void stop() {
    stopped = true;
    threads.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, STOP_LIMIT)) {
      threads.shutdownNow();
    }
  }

  /** Ends the lease once all is stored. Call it after the fleet and the alerts have stopped. */
  @Override
  public void close() {
    membership.leave(
        store
            .flushed()
            .handle((done, reportedByTheStore) -> reportedByTheStore == null)
            .completeOnTimeout(false, STOP_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
            .join());
  }

  private void attend() {
    try {
      board.prolongIfAlone(timing.lease(), membership.isCutOff());
      assignAlerts();
    } catch (RuntimeException | VirtualMachineError e) {
      log.error("Failed to start or stop the alerts", e);
    }
  }

  private synchronized void assignAlerts() {
    if (board.standing().leads() && !stopped) {
      alerting.start();
    } else {
      alerting.stop();
    }
  }
}
