package dev.afterack.server.history;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The log of one database. */
final class StoredLog implements HistoryLog {
  /** Stores made a second apart differ by this much. */
  private static final long MOST_LAG = 1_000_000;

  private final Database database;
  private final long origin;
  private final AtomicLong releasedId;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile long durableId;
  private volatile boolean shared;

  /** For each batch that is not shown yet, an id before all of its own. */
  private final Map<Batch, Long> unshown = new HashMap<>();

  StoredLog(Database database) {
    this.database = database;
    origin = database.read(TransitionTable::origin);
    durableId = database.read(TransitionTable::lastId);
    releasedId = new AtomicLong(durableId);
  }

  /** Other replicas write too, so from now on it is the caller who releases entries. */
  void share() {
    shared = true;
  }

  synchronized void writing(Batch batch) {
    unshown.put(batch, durableId);
  }

  /** Its entries are on the disk, and may be sent once {@code shown} completes. */
  void written(Batch batch, CompletableFuture<Void> shown) {
    long lastId = batch.lastId();
    reached(lastId);
    var unused =
        shown.whenComplete(
            (done, failure) -> {
              settled(batch);
              if (!shared && lastId > 0) {
                release(lastId);
              }
            });
  }

  /** It is shown, or will never be written. */
  synchronized void settled(Batch batch) {
    unshown.remove(batch);
  }

  synchronized void reached(long id) {
    durableId = Math.max(durableId, id);
  }

  synchronized long shownId() {
    return unshown.values().stream().reduce(durableId, Math::min);
  }

  @Override
  public long newestPossibleId() {
    return shared ? durableId + MOST_LAG : durableId;
  }

  void release(long id) {
    releasedId.accumulateAndGet(id, Math::max);
    listeners.forEach(Runnable::run);
  }

  @Override
  public long origin() {
    return origin;
  }

  @Override
  public long durableId() {
    return durableId;
  }

  @Override
  public long releasedId() {
    return releasedId.get();
  }

  @Override
  public void onRelease(Runnable listener) {
    listeners.add(listener);
  }

  @Override
  public List<Row> read(long afterId, long upToId, int limit) {
    return database.read(sql -> TransitionTable.between(sql, afterId, upToId, limit));
  }
}
