package dev.afterack.server.http;

import dev.afterack.server.history.HistoryEntry;
import dev.afterack.server.history.HistoryLog;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Cuts history into chunks for the event streams. It keeps the frames behind the foremost reader,
 * so that live readers share one read of the store. Not thread-safe.
 */
final class EventTail {
  private static final int ROWS_PER_READ = 256;
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final int KEPT_BYTES = 1024 * 1024;

  /** What to send, and the reader's position after it. */
  record Chunk(Buffer bytes, long position) {}

  private final HistoryLog log;
  private final NavigableMap<Long, EventFrame> kept = new TreeMap<>();
  private long keptAfter;
  private long keptBytes;

  EventTail(HistoryLog log) {
    this.log = log;
  }

  /** The position must be before the released id. Blocks. */
  Chunk after(long position, Predicate<HistoryEntry> filter) {
    Buffer bytes = Buffer.buffer();
    long reached = position;
    long told = position;
    for (EventFrame frame : framesAfter(position)) {
      reached = frame.id();
      if (frame.entry() == null || filter.test(frame.entry())) {
        bytes.appendBuffer(frame.bytes());
        told = reached;
      }
      if (bytes.length() >= CHUNK_BYTES) {
        break;
      }
    }
    if (told != reached) {
      bytes.appendBuffer(EventFrame.position(reached).bytes());
    }
    return new Chunk(bytes, reached);
  }

  private Collection<EventFrame> framesAfter(long position) {
    long keptUpTo = kept.isEmpty() ? keptAfter : kept.lastKey();
    if (position >= keptAfter && position < keptUpTo) {
      return kept.tailMap(position, false).values();
    }
    List<EventFrame> frames = read(position);
    if (position > keptUpTo) {
      kept.clear();
      keptBytes = 0;
      keptAfter = position;
    }
    if (position >= keptUpTo) {
      frames.forEach(this::keep);
    }
    return frames;
  }

  private void keep(EventFrame frame) {
    kept.put(frame.id(), frame);
    keptBytes += frame.bytes().length();
    while (keptBytes > KEPT_BYTES) {
      EventFrame oldest = kept.pollFirstEntry().getValue();
      keptBytes -= oldest.bytes().length();
      keptAfter = oldest.id();
    }
  }

  private List<EventFrame> read(long position) {
    long released = log.releasedId();
    List<HistoryLog.Row> rows = log.read(position, released, ROWS_PER_READ);
    List<EventFrame> frames = new ArrayList<>();
    long last = position;
    for (HistoryLog.Row row : rows) {
      if (row.id() > last + 1) {
        frames.add(expiredUpTo(row.id() - 1));
      }
      frames.add(EventFrame.of(row));
      last = row.id();
    }
    if (rows.size() < ROWS_PER_READ && last < released) {
      frames.add(expiredUpTo(released));
    }
    return frames;
  }

  private static EventFrame expiredUpTo(long id) {
    return EventFrame.gap(
        id,
        EventFrame.Gap.EXPIRED,
        "Transitions that belong here are older than the retention period.");
  }
}
