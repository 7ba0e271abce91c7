package dev.afterack.alerts;

import dev.afterack.model.Word;
import java.util.List;

/**
 * An alert that has not resolved, for the API and the dashboard.
 *
 * @param flapping whether it came back soon after resolving, and so resolves more slowly
 * @param silencedBy the ids of the silences that cover it
 * @param receivers the names of those that it is routed to
 */
public record CurrentAlert(
    Alert alert, State state, boolean flapping, List<String> silencedBy, List<String> receivers) {
  /** Where it is in its life. The first that applies is the state. */
  public enum State implements Word {
    /** It has not lasted long enough to fire. */
    PENDING,
    /** It is gone, though not yet for the whole quiet period. */
    RESOLVING,
    SILENCED,
    /** A control-plane outage explains it. */
    HELD,
    FIRING
  }
}
