package dev.afterack.server.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of history, newest first.
 *
 * @param total how many entries match the filters, on all pages
 * @param next the cursor of the next page; null on the last
 */
public record HistoryPage(List<HistoryEntry> items, long total, @Nullable String next) {}
