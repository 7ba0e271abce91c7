package dev.afterack.server.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * History in the order of its ids, for those who follow it. Ids have no holes until rows expire.
 */
public interface HistoryLog {
  /** The entry is null for a kind or type that only a newer version knows. */
  record Row(long id, @Nullable HistoryEntry entry) {}

  /** The position before this store's first entry. */
  long origin();

  /** The newest entry that a crash can no longer take back. */
  long durableId();

  /** An id beyond this is not from this store. Another replica may be ahead of this one. */
  default long newestPossibleId() {
    return durableId();
  }

  /** The newest durable entry that the API and the gates reflect, with all before it. */
  long releasedId();

  /** The listener runs whenever {@link #releasedId} may have moved, and must not block. */
  void onRelease(Runnable listener);

  /**
   * The first rows after one id and up to another, oldest first. Blocks.
   *
   * @throws StoreException if the database fails
   */
  List<Row> read(long afterId, long upToId, int limit);
}
