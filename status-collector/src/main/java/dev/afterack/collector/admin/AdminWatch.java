package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import dev.afterack.collector.targets.Turns;
import dev.afterack.model.ClockSteps;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.PollFailure.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The polling of one admin address. It is safe for use by many threads. */
public final class AdminWatch implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(AdminWatch.class);
  private static final long ORIGIN_NANOS = System.nanoTime();
  private static final long NO_TIMER = -1;
  private static final Duration LONG_WAIT = Duration.ofMillis(300);

  private final Transport transport;
  private final Admission firstPolls;
  private final Admission laterPolls;
  private final AdminConnection connection;
  private final Poller poller;
  private final Timetable timetable;
  private final Consumer<Feed<AdminEvidence>> listener;
  private final Consumer<AdminWatch> onClose;
  private final AtomicBoolean demanded = new AtomicBoolean();
  private volatile boolean closed;

  // These belong to the poll that runs, and between polls to the event loop.
  private Feed<AdminEvidence> feed = Feed.awaited();
  private Instant lastReadAt = Instant.MIN;

  // These belong to the event loop.
  private boolean busy = true;
  private @Nullable Duration beganAt;
  private Runnable leave = () -> {};
  private long timer = NO_TIMER;
  private Turns.Turn turn = whole -> {};

  AdminWatch(
      Transport transport,
      Admission firstPolls,
      Admission laterPolls,
      AdminConnection connection,
      Poller poller,
      Duration interval,
      Consumer<Feed<AdminEvidence>> listener,
      Consumer<AdminWatch> onClose) {
    this.transport = transport;
    this.firstPolls = firstPolls;
    this.laterPolls = laterPolls;
    this.connection = connection;
    this.poller = poller;
    this.timetable = new Timetable(connection.address().toString(), interval, now());
    this.listener = listener;
    this.onClose = onClose;
  }

  void start() {
    transport.onLoop(this::awaitTurn);
  }

  /**
   * Asks for a poll that begins after this call. Callers share it. It comes no sooner than 250 ms
   * after the last one began, and later for a proxy that is slow or timing out.
   */
  public void pollSoon() {
    if (!demanded.getAndSet(true)) {
      transport.onLoop(this::schedule);
    }
  }

  /** Stops polling. A call of the listener that is just beginning may still happen. */
  @Override
  public void close() {
    closed = true;
    onClose.accept(this);
    transport.onLoop(
        () -> {
          transport.cancel(timer);
          connection.close();
          turn.end(false);
          leave.run();
        });
  }

  private void schedule() {
    if (!busy && !closed) {
      transport.cancel(timer);
      timer = transport.after(timetable.next(demanded.get()).minus(now()), this::awaitTurn);
    }
  }

  private void awaitTurn() {
    if (!closed) {
      busy = true;
      turn = connection.address().turns().ask(() -> transport.onLoop(this::awaitAdmission));
    }
  }

  private void awaitAdmission() {
    Admission admission = feed.awaitsFirstPoll() ? firstPolls : laterPolls;
    Admission.Ticket ticket = new Admission.Ticket(this::begin, this::isKeptWaiting);
    beganAt = null;
    leave = () -> admission.ended(ticket);
    admission.add(ticket, demanded.get());
  }

  private boolean isKeptWaiting() {
    return beganAt != null
        && now().minus(beganAt).compareTo(LONG_WAIT) > 0
        && connection.sinceAsked().compareTo(LONG_WAIT) > 0;
  }

  private void begin() {
    if (closed) {
      leave.run();
      return;
    }
    Duration began = now();
    beganAt = began;
    // Cleared before the time is taken, so that no demand is met by a poll that began before it.
    boolean onDemand = demanded.getAndSet(false);
    Instant clock = Instant.now();
    // After a clock was set back, a read that was dated by the last would stay fresh for as long.
    boolean tied = !clock.isAfter(lastReadAt) && clock.plus(ClockSteps.LEAST).isAfter(lastReadAt);
    Instant readAt = tied ? lastReadAt.plusNanos(1_000) : clock;
    lastReadAt = readAt;
    Poll.Occasion occasion = new Poll.Occasion(readAt, timetable.isSlowTimerDue(began), onDemand);
    var unused =
        completedFuture(occasion)
            .thenComposeAsync(poller::poll, transport.workers())
            .whenCompleteAsync(
                (evidence, error) -> {
                  try {
                    deliver(evidence, error, readAt, began);
                  } finally {
                    transport.onLoop(
                        () -> {
                          busy = false;
                          turn.end(error == null);
                          leave.run();
                          schedule();
                        });
                  }
                },
                transport.workers());
  }

  private void deliver(
      AdminEvidence evidence, @Nullable Throwable error, Instant readAt, Duration began) {
    if (closed) {
      return;
    }
    if (error == null) {
      timetable.succeeded(began, now());
      feed = Feed.of(evidence);
    } else {
      PollException failure = explain(Throwables.getRootCause(error));
      timetable.failed(began, now(), failure.overloads());
      feed =
          feed.failed(
              new PollFailure(failure.kind(), String.valueOf(failure.getMessage()), readAt));
    }
    try {
      listener.accept(feed);
    } catch (RuntimeException | Error e) {
      log.error("Could not use the poll of {}", connection.address(), e);
    }
  }

  private PollException explain(Throwable error) {
    if (error instanceof PollException known) {
      return known;
    }
    // An exception's message could quote the answer.
    String kind = error.getClass().getSimpleName();
    log.warn(
        "Polling {} failed with {} at {}",
        connection.address(),
        kind,
        Arrays.stream(error.getStackTrace()).limit(8).toList());
    return new PollException(
        Cause.BAD_ANSWER,
        "An answer of " + connection.address() + " could not be processed (" + kind + ").",
        true);
  }

  private static Duration now() {
    return Duration.ofNanos(System.nanoTime() - ORIGIN_NANOS);
  }
}
