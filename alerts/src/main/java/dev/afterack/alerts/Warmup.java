package dev.afterack.alerts;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The time after a lane starts, in which the fleet is not yet seen whole. */
final class Warmup {
  /** A target that never answers must not keep a first page back for long. */
  private static final int LONGEST_IN_GROUP_WAITS = 3;

  private static final Duration LONGEST_DOUBT = Duration.ofMinutes(5);

  private @Nullable Instant startedAt;
  private @Nullable Instant endedAt;
  private boolean seenWhole;

  void update(Census census, AlertSettings settings, Instant now) {
    if (startedAt == null) {
      startedAt = now;
    }
    seenWhole =
        seenWhole || !census.awaitsFirstPolls() || now.isAfter(startedAt.plus(LONGEST_DOUBT));
    Instant latest = startedAt.plus(settings.groupWait().multipliedBy(LONGEST_IN_GROUP_WAITS));
    if (endedAt == null && (seenWhole || !now.isBefore(latest))) {
      endedAt = now;
    }
  }

  void shift(Duration step) {
    startedAt = startedAt == null ? null : startedAt.plus(step);
    endedAt = endedAt == null ? null : endedAt.plus(step);
  }

  boolean isOver() {
    return endedAt != null;
  }

  /** Until then, that a restored alert is not seen says nothing. */
  boolean hasSeenWholeFleet() {
    return seenWhole;
  }

  /** Whether something that began at this time was there from the start. */
  boolean covers(Instant since) {
    return endedAt == null || !since.isAfter(endedAt);
  }

  /** It waits for findings that were there, and needed a second read or their grace period. */
  boolean isDigestDue(AlertSettings settings, Instant now) {
    return endedAt != null
        && !now.isBefore(endedAt.plus(settings.groupWait()).plus(settings.fireAfter()));
  }
}
