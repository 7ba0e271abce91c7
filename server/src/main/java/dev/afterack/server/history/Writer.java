package dev.afterack.server.history;

import dev.afterack.model.Keepsake;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that writes. What arrives during a transaction goes into the next, and a failed
 * one is repeated until it succeeds. The thread is never interrupted: that would close H2's file.
 */
final class Writer {
  private static final Logger LOG = LoggerFactory.getLogger(Writer.class);
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(30);

  private final Database database;
  private final StoredLog log;
  private final Tuning tuning;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, Writer::newThread);

  // Guarded by this.
  private Batch collecting = new Batch();
  private CompletableFuture<Void> holds = CompletableFuture.completedFuture(null);
  private boolean flushDue;
  private boolean closed;
  private boolean overflowing;
  private long dropped;
  private long epoch = Fence.NONE;

  // Written by the writer's thread alone.
  private @Nullable Batch unwritten;
  private long epochOfUnwritten;
  private CompletableFuture<Void> holdsOnUnwritten = CompletableFuture.completedFuture(null);
  private volatile @Nullable String failure;

  /** When the write under way began, by {@link System#nanoTime}; null between writes. */
  private volatile @Nullable Long writingSince;

  Writer(Database database, StoredLog log, Tuning tuning) {
    this.database = database;
    this.tuning = tuning;
    this.log = log;
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  synchronized CompletableFuture<Void> record(
      String sourceKey, String proxyId, @Nullable Keepsake changed, List<Transition> transitions) {
    if (closed) {
      return CompletableFuture.failedFuture(new StoreException("The history store is closed."));
    }
    // Kept even when the buffer is full: it replaces the one before, and would not be sent again.
    collecting.keep(sourceKey, proxyId, changed);
    flushSoon();
    if (collecting.bytes() < tuning.bufferBytes()) {
      return collecting.append(proxyId, transitions);
    }
    collecting.drop(transitions);
    dropped += transitions.size();
    if (!overflowing) {
      overflowing = true;
      LOG.warn("The history's buffer is full; transitions are dropped until it is written.");
    }
    return CompletableFuture.failedFuture(new StoreException("The history's buffer is full."));
  }

  /** Marks the place where a process that has ended may have left transitions unwritten. */
  synchronized void noteUnfinishedRun(Instant at) {
    String message =
        "Afterack was killed, or lost its store. What it had not yet stored is missing.";
    Transition gap =
        new Transition(
            at,
            Transition.Kind.GAP,
            ResourceKey.PROXY,
            null,
            null,
            Gap.Reason.NOT_RUNNING.word(),
            message,
            null,
            null);
    var unused = collecting.append("", List.of(gap));
    flushSoon();
  }

  /** They have a buffer of their own, in which each replaces the one before. */
  synchronized void keep(Map<String, LastGoodTable.Unsaved> lastGoods) {
    if (!closed && !lastGoods.isEmpty()) {
      collecting.keep(lastGoods, tuning.bufferBytes());
      flushSoon();
    }
  }

  synchronized void forget(String sourceKey) {
    if (!closed) {
      collecting.forget(sourceKey);
      flushSoon();
    }
  }

  /** Runs a chore between writes, after each pause, and again at once while it returns true. */
  void repeat(Duration pause, Predicate<Handle> chore) {
    later(pause, () -> runChore(pause, chore));
  }

  /** Writes on the caller's thread. A failure shows as trouble, and the write is not retried. */
  void tryNow(Consumer<Handle> write) {
    attempt(() -> database.write(write));
  }

  /** What is recorded from now on is not released before this completes. */
  synchronized void holdUntil(CompletableFuture<Void> shown) {
    holds = CompletableFuture.allOf(holds, shown);
  }

  synchronized long epoch() {
    return epoch;
  }

  synchronized void writeAs(long next) {
    if (epoch != Fence.NONE) {
      collecting.fail(takenOver());
      collecting = new Batch();
    }
    epoch = next;
  }

  synchronized CompletableFuture<Void> flushed() {
    flushSoon();
    return closed ? CompletableFuture.completedFuture(null) : collecting.append("", List.of());
  }

  synchronized long dropped() {
    return dropped;
  }

  synchronized @Nullable String trouble() {
    String cause = failure;
    Long since = writingSince;
    boolean slow = since != null && System.nanoTime() - since > tuning.slowAfter().toNanos();
    if (cause == null && !slow && !overflowing) {
      return null;
    }
    return (cause == null ? "History is written too slowly" : "History cannot be written: " + cause)
        + (overflowing
            ? ". The buffer is full; transitions dropped so far: " + dropped + "."
            : ". Writes are kept in memory and retried.");
  }

  /** Writes what waits. If that succeeds, its thread then runs {@code whenAllIsStored}. */
  void close(Runnable whenAllIsStored) {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      thread.execute(() -> finish(whenAllIsStored));
      thread.shutdown();
    }
    try {
      if (!thread.awaitTermination(CLOSE_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("The last of the history was not written within {} s.", CLOSE_LIMIT.toSeconds());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void flushSoon() {
    if (!flushDue) {
      flushDue = true;
      later(Duration.ZERO, this::flush);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The tasks handle their own failures.
  private synchronized void later(Duration delay, Runnable task) {
    if (!closed) {
      thread.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void flush() {
    if (!writeNext()) {
      later(tuning.retryPause(), this::flush);
      return;
    }
    synchronized (this) {
      flushDue = false;
      overflowing &= collecting.bytes() >= tuning.bufferBytes();
      if (!collecting.isEmpty()) {
        flushSoon();
      }
    }
  }

  private boolean writeNext() {
    Batch batch = unwritten != null ? unwritten : take();
    unwritten = batch;
    AtomicBoolean refused = new AtomicBoolean();
    if (!batch.isEmpty() && !attempt(() -> refused.set(!write(batch)))) {
      return false;
    }
    unwritten = null;
    if (refused.get()) {
      log.settled(batch);
      batch.fail(takenOver());
    } else {
      log.written(batch, holdsOnUnwritten);
      batch.succeed();
    }
    return true;
  }

  /** Returns false if its lease has ended. The next owner records what it finds. */
  private boolean write(Batch batch) {
    try {
      database.write(
          sql -> {
            Fence.check(sql, epochOfUnwritten);
            batch.writeTo(sql);
          });
      return true;
    } catch (Fence.Refused e) {
      return false;
    }
  }

  private static StoreException takenOver() {
    return new StoreException("Another replica has taken over.");
  }

  private synchronized Batch take() {
    holdsOnUnwritten = holds;
    epochOfUnwritten = epoch;
    Batch taken = collecting;
    log.writing(taken);
    collecting = new Batch();
    return taken;
  }

  private void runChore(Duration pause, Predicate<Handle> chore) {
    AtomicBoolean more = new AtomicBoolean();
    // A batch that awaits its retry goes first, and its trouble stays on show.
    boolean done =
        unwritten == null && attempt(() -> database.write(sql -> more.set(chore.test(sql))));
    later(done && more.get() ? Duration.ZERO : pause, () -> runChore(pause, chore));
  }

  private boolean attempt(Runnable write) {
    writingSince = System.nanoTime();
    try {
      write.run();
      if (failure != null) {
        LOG.info("History is being written again.");
      }
      failure = null;
      return true;
    } catch (RuntimeException | OutOfMemoryError e) {
      String cause = Failures.cause(e);
      if (failure == null) {
        LOG.warn("History cannot be written, and will be retried: {}", cause);
      }
      failure = cause;
      return false;
    } finally {
      writingSince = null;
    }
  }

  private void finish(Runnable whenAllIsStored) {
    // At most two batches are left: one that failed, and the one behind it.
    if ((unwritten == null || writeNext()) && writeNext()) {
      whenAllIsStored.run();
      return;
    }
    StoreException lost = new StoreException("The last of the history was not written: " + failure);
    LOG.warn("{}", lost.getMessage());
    Objects.requireNonNull(unwritten).fail(lost);
    take().fail(lost);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "afterack-history");
    thread.setDaemon(true);
    return thread;
  }
}
