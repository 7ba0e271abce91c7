package dev.afterack.server.fleet;

import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One address that is being polled, with its latest answer and its limits on early polls. */
final class Source<T> {
  private static final Duration REQUESTED_POLL_GAP = Duration.ofSeconds(1);

  private static final Pollers.Watch UNWATCHED = new Pollers.Watch(() -> {}, () -> {});

  private final SourceStatus.Kind kind;
  private final String address;
  private final Function<T, Instant> readAt;
  private final PollBudget confirmations;
  private final PollBudget requests = new PollBudget(1, REQUESTED_POLL_GAP);
  private Pollers.Watch watch = UNWATCHED;
  private Feed<T> feed = Feed.awaited();
  private Instant requestedAt = Instant.MIN;
  private boolean skipsNext;
  private @Nullable Instant forgottenReadAt;

  Source(
      SourceStatus.Kind kind,
      String address,
      Function<T, Instant> readAt,
      PollBudget confirmations) {
    this.kind = kind;
    this.address = address;
    this.readAt = readAt;
    this.confirmations = confirmations;
  }

  void polledBy(Pollers.Watch started) {
    watch = started;
  }

  String address() {
    return address;
  }

  Feed<T> feed() {
    return feed;
  }

  boolean isAwaited() {
    return feed.awaitsFirstPoll();
  }

  /** Forgets the latest answer and that of the next poll, which may have begun, and asks anew. */
  void forget() {
    feed = Feed.awaited();
    requestedAt = Instant.MIN;
    skipsNext = true;
    watch.pollSoon().run();
  }

  void accept(Feed<T> polled, @Nullable String proxyId, Journal journal) {
    T latest = polled.latest();
    Instant at = latest == null ? null : readAt.apply(latest);
    if (skipsNext) {
      skipsNext = false;
      forgottenReadAt = at;
      watch.pollSoon().run();
      return;
    }
    // A failed poll comes with the last good answer.
    boolean isForgotten = at != null && at.equals(forgottenReadAt);
    Feed<T> next = isForgotten ? new Feed<>(true, null, polled.failure()) : polled;
    boolean changed = (feed.failure() == null) != (next.failure() == null);
    feed = next;
    journal.polled(status(proxyId));
    if (changed) {
      journal.sourceChanged(status(proxyId));
    }
  }

  /** Polls early for a second read, within the budget for that. */
  void confirm(Instant now) {
    if (feed.failure() == null && confirmations.take(now)) {
      watch.pollSoon().run();
    }
  }

  /** Polls early for a caller who waits. All callers share one budget. */
  void request(Instant now) {
    requestedAt = now;
    if (requests.take(now)) {
      watch.pollSoon().run();
    }
  }

  boolean wasRequestedSince(Instant time) {
    return !requestedAt.isBefore(time);
  }

  void close() {
    watch.close().run();
  }

  /** Stops polling, and forgets the latest answer. */
  void reset() {
    close();
    watch = UNWATCHED;
    feed = Feed.awaited();
  }

  SourceStatus status(@Nullable String proxyId) {
    T latest = feed.latest();
    PollFailure failure = feed.failure();
    return new SourceStatus(
        kind,
        address,
        proxyId,
        failure == null ? null : failure.message(),
        latest == null ? null : readAt.apply(latest));
  }
}
