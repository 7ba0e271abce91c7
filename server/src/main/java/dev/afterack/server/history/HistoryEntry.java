package dev.afterack.server.history;

import dev.afterack.model.Transition;

/**
 * A stored transition. Its time is kept to the microsecond.
 *
 * @param id grows with each entry, and is never used again
 */
public record HistoryEntry(long id, String proxyId, Transition transition) {}
