package dev.afterack.collector.probe;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.Probe;
import dev.afterack.model.evidence.ProbeRound;
import dev.afterack.model.evidence.ProbeRound.Reach;
import dev.afterack.model.evidence.ProbeRound.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the probes that the model wants. A round follows a poll and is handed in with a later one,
 * so its results lie between two readings of Envoy, and no poll waits for it.
 */
public final class Prober implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Prober.class);

  /** A round that finds no thread is tried again after the next poll. */
  private static final int MAX_THREADS = 256;

  /** So many of them may be for proxies whose last round ran out of time. */
  private static final int THREADS_FOR_THE_STUCK = 32;

  static final int CONNECTIONS_PER_ROUND = 32;
  static final int REPEATS = 4;

  private final Function<AdminEvidence, List<Probe>> planner;
  private final Duration timeout;
  private final ExecutorService workers;
  private final ScheduledThreadPoolExecutor deadlines;
  private final Semaphore placesForTheStuck = new Semaphore(THREADS_FOR_THE_STUCK);

  public Prober(Function<AdminEvidence, List<Probe>> planner) {
    this(planner, Duration.ofSeconds(5));
  }

  Prober(Function<AdminEvidence, List<Probe>> planner, Duration timeout) {
    this.planner = planner;
    this.timeout = timeout;
    ThreadFactoryBuilder threads = new ThreadFactoryBuilder().setDaemon(true);
    workers =
        new ThreadPoolExecutor(
            0,
            MAX_THREADS,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            threads.setNameFormat("probe-%d").build());
    deadlines = new ScheduledThreadPoolExecutor(1, threads.setNameFormat("probe-timer").build());
    deadlines.setRemoveOnCancelPolicy(true);
  }

  /** Wraps the listener of one admin address, so that the evidence that it gets holds probes. */
  public Consumer<Feed<AdminEvidence>> probing(
      AdminAddress address, Consumer<Feed<AdminEvidence>> listener) {
    Rounds rounds = new Rounds(address);
    return feed -> {
      AdminEvidence read = feed.latest();
      boolean isNew = read != null && feed.failure() == null;
      listener.accept(
          isNew ? Feed.of(rounds.after(Objects.requireNonNull(read))) : rounds.failed(feed));
    };
  }

  @Override
  public void close() {
    workers.shutdownNow();
    // Deadlines that are set still run, and end the connections that are open.
    deadlines.shutdown();
  }

  /** One proxy's rounds, of which one runs at a time. */
  private final class Rounds {
    private final AdminAddress address;
    private Feed<AdminEvidence> handedIn = Feed.awaited();
    private boolean running;
    private boolean stuck;
    private ProbeRound ended = ProbeRound.NONE;
    private Instant endedAt = Instant.MIN;

    /** Where in the plan the next round begins. Only the round that runs touches it. */
    private int next;

    Rounds(AdminAddress address) {
      this.address = address;
    }

    synchronized AdminEvidence after(AdminEvidence read) {
      boolean clockWentBack = endedAt.isAfter(Instant.now());
      boolean due = !running && (endedAt.isBefore(read.readAt()) || clockWentBack);
      AdminEvidence evidence = read.withProbes(due && !clockWentBack ? ended : ProbeRound.NONE);
      handedIn = Feed.of(evidence);
      if (due) {
        ended = ProbeRound.NONE;
        start(read);
      }
      return evidence;
    }

    private void start(AdminEvidence read) {
      if (stuck && !placesForTheStuck.tryAcquire()) {
        return;
      }
      running = true;
      try {
        workers.execute(() -> run(read));
      } catch (RejectedExecutionException fullOrClosed) {
        end(ProbeRound.NONE, stuck);
      }
    }

    /** The last good evidence stays as it was, with its probes. */
    synchronized Feed<AdminEvidence> failed(Feed<AdminEvidence> feed) {
      PollFailure failure = feed.failure();
      return failure == null ? feed : handedIn.failed(failure);
    }

    private void run(AdminEvidence read) {
      List<Result> results = new ArrayList<>();
      long began = System.nanoTime();
      try {
        visitAll(planner.apply(read), results, began);
      } catch (RuntimeException e) {
        if (!workers.isShutdown()) {
          log.warn("Probing {} failed with {}", address, e.getClass().getName());
        }
      } finally {
        end(new ProbeRound(List.copyOf(results), read.stats()), !hasTime(began));
      }
    }

    private synchronized void end(ProbeRound round, boolean outOfTime) {
      if (stuck) {
        placesForTheStuck.release();
      }
      stuck = outOfTime;
      ended = round;
      endedAt = Instant.now();
      running = false;
    }

    private void visitAll(List<Probe> plan, List<Result> results, long began) {
      int count = Math.min(plan.size(), CONNECTIONS_PER_ROUND / REPEATS);
      for (int done = 0; done < count && hasTime(began); done++) {
        next %= plan.size();
        Probe probe = plan.get(next++);
        Result result;
        int repeats = 0;
        do {
          result = visit(probe);
          results.add(result);
        } while (++repeats < REPEATS && result.reach() == Reach.CONNECTED && hasTime(began));
      }
    }

    private boolean hasTime(long began) {
      return System.nanoTime() - began < timeout.toNanos() && !workers.isShutdown();
    }

    private Result visit(Probe probe) {
      try (Socket socket = new Socket(Proxy.NO_PROXY)) {
        InetAddress host = ProbeAddresses.of(address, probe.address()).orElse(null);
        if (host == null) {
          return new Result(probe, Reach.NOT_ALLOWED, null);
        }
        // A read timeout would not stop a peer that drips.
        Future<?> deadline =
            deadlines.schedule(
                () -> {
                  socket.close();
                  return socket;
                },
                timeout.toMillis(),
                TimeUnit.MILLISECONDS);
        try {
          return Visit.make(probe, socket, host);
        } finally {
          deadline.cancel(false);
        }
      } catch (IOException e) {
        return new Result(probe, Reach.UNREACHABLE, null);
      }
    }
  }
}
