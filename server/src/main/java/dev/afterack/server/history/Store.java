package dev.afterack.server.history;

import dev.afterack.model.Keepsake;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Transition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Keeps transitions and keepsakes across restarts. Thread-safe. */
public final class Store implements AutoCloseable {
  private final Database database;
  private final StoredLog log;
  private final Writer writer;

  /** The proxy id of each source that was recorded since the start, and not forgotten. */
  private final Map<String, String> watched = new ConcurrentHashMap<>();

  private final Heartbeat heartbeat = new Heartbeat();
  private final LastGoods lastGoods = new LastGoods();
  private final Past past;
  private volatile boolean beating;

  private Store(Database database, Tuning tuning, Clock clock, Duration retention) {
    this.database = database;
    this.log = new StoredLog(database);
    this.writer = new Writer(database, log, tuning);
    this.past = new Past(database, log, heartbeat, lastGoods, clock, retention);
  }

  /**
   * Opens the store, and creates or upgrades it if need be.
   *
   * @throws StoreException with a message for the user
   */
  public static Store open(StoreSettings settings) {
    return open(settings, Clock.systemUTC());
  }

  /** Opens the store with the clock by which retention goes. */
  public static Store open(StoreSettings settings, Clock clock) {
    return open(settings, clock, Tuning.DEFAULT);
  }

  static Store open(StoreSettings settings, Clock clock, Tuning tuning) {
    Duration retention = settings.retention();
    if (retention.isNegative() || retention.isZero()) {
      throw new StoreException("retention: " + retention.toSeconds() + "s (expected: more than 0)");
    }
    Database database = Database.open(settings);
    try {
      Store store = new Store(database, tuning, clock, retention);
      PruningPause pause = new PruningPause(Clock.systemUTC(), System::nanoTime);
      store.writer.repeat(
          tuning.sweepPause(),
          sql ->
              !pause.holds() && store.sweep(sql, clock.instant(), retention, tuning.sweepRows()));
      return store;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /**
   * Reads the stored keepsakes, by source key. Blocks.
   *
   * @throws StoreException if the database fails
   */
  public Map<String, StoredProxy> load() {
    return database.read(KeepsakeTable::load);
  }

  /**
   * Stores what one assessment changed, in one transaction. Never blocks.
   *
   * <p>Call it after every assessment. With nothing changed it writes nothing, and tells retention
   * that the source is still watched.
   *
   * @param changed null if the keepsake is as before
   * @return completes, on the writer's thread, once a crash can no longer lose the write; stays
   *     open while the write is retried, and fails if the buffer is full or the store closed first
   */
  public CompletableFuture<Void> record(
      String sourceKey, String proxyId, @Nullable Keepsake changed, List<Transition> transitions) {
    boolean sameId = proxyId.equals(watched.put(sourceKey, proxyId));
    if (sameId && changed == null && transitions.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    return writer.record(sourceKey, proxyId, changed, transitions);
  }

  /** Drops a source's keepsake, and keeps its history. Never blocks. */
  public void forget(String sourceKey) {
    watched.remove(sourceKey);
    writer.forget(sourceKey);
  }

  /**
   * Reads history, and never an entry that a crash could still take back. Blocks.
   *
   * @throws StoreException if the database fails
   */
  public HistoryPage history(HistoryQuery query) {
    return database.read(sql -> TransitionTable.page(sql, query, log.durableId()));
  }

  public Past past() {
    return past;
  }

  public StoredAlerts alerts() {
    return new StoredAlerts(database, writer::epoch);
  }

  /** Makes it one replica's store, whose events wait for the others. Null unless on PostgreSQL. */
  public @Nullable SharedStore shared() {
    return database.sessionName() == null
        ? null
        : new SharedStore(database, writer, log, lastGoods);
  }

  /** Records, from now until it is closed, that the fleet is being watched. Blocks. */
  public void startHeartbeat() {
    if (database.read(RunMark::stands)) {
      writer.noteUnfinishedRun(past.now());
    }
    // A full disk must not keep the gates from opening.
    writer.tryNow(this::beat);
    beating = true;
    writer.repeat(
        Heartbeat.PERIOD,
        sql -> {
          beat(sql);
          return false;
        });
  }

  /**
   * Keeps the contents that were in effect and are now replaced. Call it after every assessment.
   */
  public void keepLastGood(String proxyId, Map<ResourceKey, ResourceStatus> resources) {
    writer.keep(lastGoods.observe(proxyId, resources, past.now()));
  }

  /** No proxy goes by this id any more. */
  public void retire(String proxyId) {
    lastGoods.forget(proxyId);
  }

  public HistoryLog log() {
    return log;
  }

  /** Keeps what is recorded from now on from the log's followers until this completes. */
  public void holdUntil(CompletableFuture<Void> shown) {
    writer.holdUntil(shown);
  }

  /** Why writes are not getting through; null while they are. */
  public @Nullable String trouble() {
    return writer.trouble();
  }

  /** How many transitions were dropped since the start, because the buffer was full. */
  public long droppedTransitions() {
    return writer.dropped();
  }

  /** Writes what is still waiting, and releases the database. Blocks. */
  @Override
  public void close() {
    writer.close(
        () -> {
          if (beating) {
            writer.tryNow(this::lastBeat);
          }
        });
    database.close();
  }

  private void beat(Handle sql) {
    heartbeat.beat(sql, past.now());
    if (database.sessionName() == null) {
      RunMark.set(sql);
    }
  }

  private void lastBeat(Handle sql) {
    heartbeat.beat(sql, past.now());
    RunMark.clear(sql);
  }

  /** Returns whether more is left to do. */
  private boolean sweep(Handle sql, Instant now, Duration retention, int rows) {
    Instant cutoff = now.minus(retention);
    Predicate<String> isWatched =
        writer.epoch() == Fence.NONE ? watched::containsKey : KeepsakeTable.leased(sql);
    // A source that another replica took over is never forgotten here.
    watched.keySet().removeIf(isWatched.negate());
    lastGoods.expire(cutoff);
    Heartbeat.expire(sql, cutoff);
    SilenceTable.expire(sql, cutoff);
    return TransitionTable.expire(sql, cutoff, rows) == rows
        || LastGoodTable.expire(sql, cutoff, LastGoodTable.MAX_CHARACTERS, rows)
        || KeepsakeTable.expire(sql, isWatched, now, cutoff, rows) == rows;
  }
}
