package dev.afterack.server.http;

import dev.afterack.collector.targets.Turns;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import dev.afterack.server.fleet.FleetView;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the requests that wait for a gate to pass. One thread serves them all. */
final class GateWaits implements AutoCloseable {
  static final int MAX_WAITING = 256;

  /** So that callers without a token cannot take every place. */
  static final int MAX_STRANGERS = 32;

  private static final long ROUND_MILLIS = 100;

  /** Time alone can change an answer, and a caller who still waits deserves another poll. */
  private static final Duration REFRESH = Duration.ofMillis(500);

  private static final GateAnswer STOPPING =
      new GateAnswer(GateStatus.UNKNOWN, "Afterack is stopping.", 0, 0, List.of(), null, null);

  private static final class Waiter {
    final GateRequest request;
    final long arrivedNanos;
    final CompletableFuture<GateAnswer> answer = new CompletableFuture<>();
    Duration nextRefresh = Duration.ZERO;
    long revisionSeen = -1;

    Waiter(GateRequest request, long arrivedNanos) {
      this.arrivedNanos = arrivedNanos;
      this.request = request;
    }
  }

  private final FleetView view;
  private final InstantSource clock;
  private final Consumer<Set<String>> pollSoon;
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, GateWaits::newThread);
  private final List<CompletableFuture<GateAnswer>> strangers = new ArrayList<>();
  private @Nullable ScheduledFuture<?> rounds;

  GateWaits(Backend backend) {
    this(backend.view(), backend::pollSoon);
  }

  GateWaits(FleetView view, Consumer<Set<String>> pollSoon) {
    this(view, pollSoon, InstantSource.system());
  }

  GateWaits(FleetView view, Consumer<Set<String>> pollSoon, InstantSource clock) {
    this.clock = clock;
    this.view = view;
    this.pollSoon = pollSoon;
  }

  /** Completes when the request is settled or its time is up. Cancelling it frees the place. */
  synchronized CompletableFuture<GateAnswer> hold(GateRequest request) {
    if (thread.isShutdown()) {
      return CompletableFuture.completedFuture(STOPPING);
    }
    waiters.removeIf(waiter -> waiter.answer.isDone());
    if (waiters.size() >= MAX_WAITING) {
      throw new HttpProblem(
          429, MAX_WAITING + " requests are waiting already. Try again, or ask without wait.");
    }
    Waiter waiter = new Waiter(request, System.nanoTime());
    waiters.add(waiter);
    if (rounds == null) {
      rounds = thread.scheduleWithFixedDelay(this::round, 0, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }
    return waiter.answer;
  }

  synchronized CompletableFuture<GateAnswer> holdForStranger(GateRequest request) {
    strangers.removeIf(CompletableFuture::isDone);
    if (strangers.size() >= MAX_STRANGERS) {
      throw new HttpProblem(
          429, MAX_STRANGERS + " requests without a token are waiting already. Try again.");
    }
    CompletableFuture<GateAnswer> held = hold(request);
    strangers.add(held);
    return held;
  }

  private void round() {
    // Apart, so that a gate on a few proxies does not queue behind one on a whole fleet.
    Set<String> few = new HashSet<>();
    Set<String> many = new HashSet<>();
    boolean pollWanted = false;
    for (Waiter waiter : waiters) {
      try {
        Set<String> toPoll = new HashSet<>();
        pollWanted |= !waiter.answer.isDone() && serve(waiter, toPoll);
        (few.size() + toPoll.size() <= Turns.Need.FEW ? few : many).addAll(toPoll);
      } catch (RuntimeException e) {
        waiter.answer.completeExceptionally(e);
      }
    }
    if (!many.isEmpty()) {
      pollSoon.accept(many);
    }
    if (pollWanted && (many.isEmpty() || !few.isEmpty())) {
      pollSoon.accept(few);
    }
    restIfIdle();
  }

  /** Returns whether the waiter wants a poll. */
  private boolean serve(Waiter waiter, Set<String> toPoll) {
    // The clock may be set during a wait, so the arrival is dated anew each time.
    Duration waited = Duration.ofNanos(System.nanoTime() - waiter.arrivedNanos);
    Instant now = clock.instant();
    long revision = view.revision();
    boolean timeUp = waited.compareTo(waiter.request.gate().maxWait()) >= 0;
    boolean due = waited.compareTo(waiter.nextRefresh) >= 0;
    if (!timeUp && !due && revision == waiter.revisionSeen) {
      return false;
    }
    waiter.revisionSeen = revision;
    GateAnswer answer = waiter.request.decide(view, now, now.minus(waited));
    if (waiter.request.isSettledBy(answer) || timeUp) {
      waiter.answer.complete(answer);
      return false;
    }
    if (due) {
      waiter.nextRefresh = waited.plus(REFRESH);
      if (answer.failures().isEmpty()) {
        toPoll.addAll(waiter.request.asked(view));
      }
      answer.failures().forEach(failure -> toPoll.add(failure.proxy()));
    }
    return due;
  }

  private synchronized void restIfIdle() {
    waiters.removeIf(waiter -> waiter.answer.isDone());
    if (waiters.isEmpty() && rounds != null) {
      rounds.cancel(false);
      rounds = null;
    }
  }

  @Override
  public synchronized void close() {
    thread.shutdownNow();
    waiters.forEach(waiter -> waiter.answer.complete(STOPPING));
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "afterack-gates");
    thread.setDaemon(true);
    return thread;
  }
}
