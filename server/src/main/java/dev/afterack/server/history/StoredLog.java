package dev.afterack.server.history;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The log of one database. */
final class StoredLog implements HistoryLog {
  private final Database database;
  private final long origin;
  private final AtomicLong releasedId;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile long durableId;

  StoredLog(Database database) {
    this.database = database;
    origin = database.read(TransitionTable::origin);
    durableId = database.read(TransitionTable::lastId);
    releasedId = new AtomicLong(durableId);
  }

  /** The entries up to this id are on the disk, and may be sent once {@code shown} completes. */
  void written(long lastId, CompletableFuture<Void> shown) {
    if (lastId > durableId) {
      durableId = lastId;
      var unused = shown.whenComplete((done, failure) -> release(lastId));
    }
  }

  private void release(long id) {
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
