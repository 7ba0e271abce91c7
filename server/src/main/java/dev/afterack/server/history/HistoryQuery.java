package dev.afterack.server.history;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which entries to read. A null filter admits all.
 *
 * @param since the earliest time, inclusive
 * @param until the latest time, exclusive
 * @param cursor an earlier page's {@link HistoryPage#next}
 */
public record HistoryQuery(
    @Nullable String proxy,
    @Nullable ResourceType type,
    @Nullable String name,
    @Nullable FindingCode code,
    Transition.@Nullable Kind kind,
    @Nullable Instant since,
    @Nullable Instant until,
    int limit,
    @Nullable String cursor) {
  public static final int MAX_LIMIT = 10_000;

  /**
   * Checks the limit and the cursor.
   *
   * @throws IllegalArgumentException with the parameter, its value and what was expected
   */
  public HistoryQuery {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new IllegalArgumentException("limit: " + limit + " (expected: 1 to " + MAX_LIMIT + ")");
    }
    if (cursor != null && !cursor.matches("[0-9]{1,18}")) {
      throw new IllegalArgumentException(
          "cursor: " + cursor + " (expected: the \"next\" of an earlier page)");
    }
  }

  /** Whether an entry passes the filters. */
  public boolean admits(HistoryEntry entry) {
    Transition change = entry.transition();
    return (proxy == null || proxy.equals(entry.proxyId()))
        && (type == null || type == change.resource().type())
        && (name == null || name.equals(change.resource().name()))
        && (code == null || code == change.code())
        && (kind == null || kind == change.kind())
        && (since == null || !change.at().isBefore(since))
        && (until == null || change.at().isBefore(until));
  }

  /** The newest entries, unfiltered. */
  public static HistoryQuery newest(int limit) {
    return new HistoryQuery(null, null, null, null, null, null, null, limit, null);
  }
}
