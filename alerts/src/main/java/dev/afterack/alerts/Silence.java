package dev.afterack.alerts;

import java.time.Instant;

/**
 * Keeps matching findings from notifying for a while. An alert is silenced while all of its
 * findings are. To end a silence early, save it with an earlier end.
 *
 * @param createdBy whatever its author gave as a name; may be empty
 */
public record Silence(
    String id,
    AlertMatcher match,
    String reason,
    String createdBy,
    Instant startsAt,
    Instant endsAt) {
  public boolean isActive(Instant now) {
    return !now.isBefore(startsAt) && now.isBefore(endsAt);
  }
}
