package dev.afterack.collector.grpc;

import dev.afterack.collector.content.Redaction;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The polling of one gRPC application: one request at a time, and no thread of its own. */
public final class GrpcWatch implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(GrpcWatch.class);
  private static final long REST_NANOS = Duration.ofMillis(250).toNanos();
  private static final Executor NOW = Runnable::run;
  private static final long SETTLING_MILLIS = 100;

  private final AdminAddress address;
  private final GrpcLink link;
  private final GrpcAnswers answers;
  private final ScheduledExecutorService threads;
  private final long intervalNanos;
  private final Consumer<Feed<AdminEvidence>> listener;
  private final Consumer<GrpcWatch> onClose;

  // It belongs to the poll that runs.
  private Feed<AdminEvidence> feed = Feed.awaited();

  private @Nullable ScheduledFuture<?> next;
  private long endedAt = System.nanoTime() - REST_NANOS;
  private boolean busy;
  private boolean wanted;
  private volatile boolean closed;

  GrpcWatch(
      AdminAddress address,
      GrpcLink link,
      GrpcAnswers answers,
      ScheduledExecutorService threads,
      Duration interval,
      Consumer<Feed<AdminEvidence>> listener,
      Consumer<GrpcWatch> onClose) {
    this.address = address;
    this.link = link;
    this.answers = answers;
    this.threads = threads;
    this.intervalNanos = interval.toNanos();
    this.listener = listener;
    this.onClose = onClose;
  }

  /** Asks for a poll that begins after this call. Callers share it, and it is rate-limited. */
  public synchronized void pollSoon() {
    if (!wanted) {
      wanted = true;
      schedule();
    }
  }

  @Override
  public void close() {
    closed = true;
    link.close();
    onClose.accept(this);
  }

  private synchronized void schedule() {
    if (busy || closed) {
      return;
    }
    if (next != null) {
      next.cancel(false);
    }
    long now = System.nanoTime();
    long rest = endedAt + REST_NANOS - now;
    // Each address has its own place in the interval, which spreads a fleet's polls.
    long place = (address.hashCode() * 0x9E3779B97F4A7C15L) >>> 2;
    long due = Math.floorMod(place - now, intervalNanos);
    next = threads.schedule(this::poll, wanted ? rest : Math.max(rest, due), TimeUnit.NANOSECONDS);
  }

  private void poll() {
    synchronized (this) {
      if (busy || closed) {
        return;
      }
      busy = true;
      wanted = false;
    }
    Instant began = Instant.now();
    // An application subscribes to what a new table names a moment after it lists the table.
    Executor later =
        CompletableFuture.delayedExecutor(SETTLING_MILLIS, TimeUnit.MILLISECONDS, threads);
    var unused =
        read(began, NOW)
            .thenCompose(
                first ->
                    answers.wasRewired()
                        ? read(began, later)
                        : CompletableFuture.completedFuture(first))
            .handleAsync(
                (evidence, error) ->
                    error == null ? Feed.of(evidence) : feed.failed(explain(error, began)),
                threads)
            .thenAccept(this::deliver);
  }

  private CompletableFuture<AdminEvidence> read(Instant began, Executor when) {
    if (address.tunnel() != null) {
      return CompletableFuture.failedFuture(
          new IllegalArgumentException(
              "cannot be read through a port-forward (expected: its pod IP)"));
    }
    return CompletableFuture.completedFuture(ClientStatusRequest.getDefaultInstance())
        .thenComposeAsync(request -> link.current().ask(request, Map.of()), when)
        .thenApplyAsync(answer -> answers.read(answer, began), threads);
  }

  private PollFailure explain(Throwable error, Instant began) {
    PollFailure failure =
        error.getCause() instanceof IllegalArgumentException wrong
            ? new PollFailure(
                PollFailure.Cause.BAD_ANSWER,
                "CSDS at " + address + " " + Redaction.ofText(String.valueOf(wrong.getMessage())),
                began)
            : link.current().explain(error, address.toString(), began);
    return new PollFailure(failure.cause(), failure.message(), began, true);
  }

  private void deliver(Feed<AdminEvidence> latest) {
    feed = latest;
    try {
      if (!closed) {
        listener.accept(latest);
      }
    } catch (RuntimeException e) {
      logger.error("Could not use the poll of {}", address, e);
    }
    synchronized (this) {
      busy = false;
      endedAt = System.nanoTime();
      schedule();
    }
  }
}
