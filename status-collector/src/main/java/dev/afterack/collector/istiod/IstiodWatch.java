package dev.afterack.collector.istiod;

import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The polling of one replica, on a thread of its own: one request at a time. */
public final class IstiodWatch implements AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(IstiodWatch.class);
  private static final long MIN_REST = Duration.ofMillis(250).toNanos();
  private static final long STEP_MILLIS = 50;

  /** Dumps that are not urgent share the listing that confirms them, and wait this long for it. */
  private static final long BATCH = Duration.ofSeconds(5).toNanos();

  private final String address;
  private final DebugPages pages;
  private final Replica replica;
  private final DumpQueue queue;
  private final long interval;
  private final @Nullable Duration dumpEvery;
  private final IntSupplier readers;
  private final DumpTurn turn;
  private final Consumer<Feed<CsdsSnapshot>> listener;
  private final Thread thread;
  private final AtomicBoolean wanted = new AtomicBoolean();
  private volatile boolean closed;

  // The rest belongs to the thread. Times are those of System.nanoTime().
  private Feed<CsdsSnapshot> feed = Feed.awaited();
  private long listingDue = System.nanoTime();
  private long listingAllowed = listingDue;
  private long dumpAllowed = listingDue;

  IstiodWatch(
      AdminAddress address,
      DebugPages pages,
      DumpReader dumps,
      Duration interval,
      @Nullable Duration dumpEvery,
      IntSupplier readers,
      Function<String, Interest> interests,
      Consumer<Feed<CsdsSnapshot>> listener) {
    this.address = address.toString();
    this.turn = new DumpTurn(address.turns());
    this.readers = readers;
    this.pages = pages;
    this.replica = new Replica(pages, dumps, dumpEvery != null);
    this.queue = new DumpQueue(interval, interests);
    this.interval = interval.toNanos();
    this.dumpEvery = dumpEvery;
    this.listener = listener;
    this.thread = new Thread(this::run, "afterack-istiod-" + address);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** Asks for a listing that begins after this call. Callers share it, and it is rate-limited. */
  public void pollSoon() {
    wanted.set(true);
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
    try (pages) {
      while (!closed) {
        if (hasCome(listingAllowed) && (wanted.getAndSet(false) || hasCome(listingDue))) {
          list();
        }
        if (feed.failure() != null) {
          turn.end(false);
        } else if (dumpEvery != null && hasCome(dumpAllowed)) {
          dump(dumpEvery.multipliedBy(readers.getAsInt()));
        }
        Thread.sleep(STEP_MILLIS);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } finally {
      turn.end(false);
    }
  }

  private void list() throws InterruptedException {
    long began = System.nanoTime();
    Instant now = Instant.now();
    try {
      feed = Feed.of(replica.list(now));
    } catch (IstiodException e) {
      feed = feed.failed(e.at(now));
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      // Only the kind is told: the message may quote an answer that is not redacted yet.
      String message = "istiod at " + address + " could not be read: " + e.getClass().getName();
      feed = feed.failed(new PollFailure(PollFailure.Cause.BAD_ANSWER, message, now));
    }
    long ended = System.nanoTime();
    listingDue = began + interval;
    // Extra listings keep a replica busy half the time at most.
    listingAllowed = ended + Math.max(MIN_REST, Math.min(ended - began, interval / 2));
    try {
      if (!closed) {
        listener.accept(feed);
      }
    } catch (RuntimeException e) {
      logger.error("Could not take in the answer of istiod at {}", address, e);
    }
  }

  private void dump(Duration every) throws InterruptedException {
    long began = System.nanoTime();
    Optional<ProxyRecord> next = queue.peek(replica.proxies(), Instant.now());
    if (next.isEmpty()) {
      turn.end(false);
    }
    if (next.isEmpty() || !turn.hasCome(queue.interest(next.get()))) {
      dumpAllowed = began + MIN_REST;
      return;
    }
    queue.spend();
    replica.dump(next.get(), Instant.now());
    turn.end(!next.get().hasTrouble());
    long ended = System.nanoTime();
    dumpAllowed = Math.max(began + every.toNanos(), ended + (ended - began));
    boolean urgent = queue.interest(next.get()).compareTo(Interest.SUSPECT) <= 0;
    boolean last = queue.peek(replica.proxies(), Instant.now()).isEmpty();
    listingDue = Math.min(listingDue, urgent || last ? ended : ended + BATCH);
  }

  private static boolean hasCome(long time) {
    return System.nanoTime() - time >= 0;
  }
}
