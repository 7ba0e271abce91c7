package dev.afterack.collector.csds;

import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The polling of one control plane, on a thread of its own: one request at a time. */
public final class CsdsWatch implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(CsdsWatch.class);
  private static final Duration MIN_REST = Duration.ofMillis(250);

  private final String address;
  private final Replicas replicas;
  private final CsdsCollector.Timing timing;
  private final Consumer<Feed<CsdsSnapshot>> listener;
  private final Semaphore wanted = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closed;

  CsdsWatch(
      String address,
      Replicas replicas,
      CsdsCollector.Timing timing,
      Consumer<Feed<CsdsSnapshot>> listener) {
    this.address = address;
    this.replicas = replicas;
    this.timing = timing;
    this.listener = listener;
    this.thread = new Thread(this::run, "afterack-csds-" + address);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** Asks for a poll that begins after this call. Callers share it, and it is rate-limited. */
  public void pollSoon() {
    if (wanted.availablePermits() == 0) {
      wanted.release();
    }
  }

  /** Stops polling, without waiting for a request that is under way. */
  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  boolean isClosed() {
    return closed;
  }

  private void run() {
    Feed<CsdsSnapshot> feed = Feed.awaited();
    try (replicas) {
      while (!closed) {
        wanted.drainPermits();
        long began = System.nanoTime();
        feed = poll(feed);
        tell(feed);
        rest(System.nanoTime() - began);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private Feed<CsdsSnapshot> poll(Feed<CsdsSnapshot> last) throws InterruptedException {
    Instant began = Instant.now();
    try {
      return replicas.poll(last, began);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      // Only the kind is told: the message may quote an answer that is not redacted yet.
      String message = "CSDS at " + address + " could not be read: " + e.getClass().getName();
      return last.failed(new PollFailure(PollFailure.Cause.BAD_ANSWER, message, began));
    }
  }

  private void tell(Feed<CsdsSnapshot> feed) {
    try {
      if (!closed) {
        listener.accept(feed);
      }
    } catch (RuntimeException e) {
      logger.error("Could not take in the answer of CSDS at {}", address, e);
    }
  }

  /** Until the next poll is due or wanted. Extra polls keep a server busy half the time at most. */
  private void rest(long tookNanos) throws InterruptedException {
    long interval = timing.interval().toNanos();
    long untilDue = Math.max(interval - tookNanos, Math.min(interval / 2, MIN_REST.toNanos()));
    long atLeast = Math.min(untilDue, Math.max(MIN_REST.toNanos(), tookNanos));
    TimeUnit.NANOSECONDS.sleep(atLeast);
    boolean unused = wanted.tryAcquire(untilDue - atLeast, TimeUnit.NANOSECONDS);
  }
}
