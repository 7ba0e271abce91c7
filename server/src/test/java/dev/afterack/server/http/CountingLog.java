package dev.afterack.server.http;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Transition;
import dev.afterack.server.history.HistoryEntry;
import dev.afterack.server.history.HistoryLog;
import dev.afterack.server.history.TunedStores;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** A log that makes its rows up as they are read, counts the reads, and can fail. */
final class CountingLog implements HistoryLog {
  final AtomicInteger reads = new AtomicInteger();
  volatile boolean failing;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile long lastId;

  CountingLog(long lastId) {
    this.lastId = lastId;
  }

  void growTo(long id) {
    lastId = id;
    listeners.forEach(Runnable::run);
  }

  @Override
  public long origin() {
    return 0;
  }

  @Override
  public long durableId() {
    return lastId;
  }

  @Override
  public long releasedId() {
    return lastId;
  }

  @Override
  public void onRelease(Runnable listener) {
    listeners.add(listener);
  }

  @Override
  public List<Row> read(long afterId, long upToId, int limit) {
    boolean fails = failing;
    reads.incrementAndGet();
    if (fails) {
      throw TunedStores.unreadable();
    }
    Transition change =
        new Transition(
            Instant.EPOCH,
            Transition.Kind.RESTART,
            ResourceKey.PROXY,
            null,
            null,
            null,
            "x".repeat(500),
            null,
            null);
    return LongStream.rangeClosed(afterId + 1, upToId)
        .limit(limit)
        .mapToObj(id -> new Row(id, new HistoryEntry(id, "edge", change)))
        .toList();
  }
}
