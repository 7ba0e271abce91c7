package dev.afterack.model.analysis;

import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import java.util.List;
import java.util.stream.Stream;

/**
 * Notices accepted listener responses that changed nothing. Delta xDS sends only what the control
 * plane takes to have changed, so such a response undoes something that Envoy never applied.
 */
final class IdleResponses {
  static final String STATS = "^listener_manager\\.listener_(added|modified|removed)$";

  private static final String NOTE = "idle-responses";
  private static final String SUCCESSES = Subscriptions.LDS + "update_success";
  private static final List<String> CHANGES =
      Stream.of("added", "modified", "removed")
          .map(change -> "listener_manager.listener_" + change)
          .toList();

  private IdleResponses() {}

  static void keepCount(Scene scene) {
    Counters counters = scene.counters();
    if (counters.shows(SUCCESSES) && CHANGES.stream().allMatch(counters::shows)) {
      scene.notes().keep(NOTE, Long.toString(surplus(counters)));
    }
  }

  /** Whether there was one since the last poll that kept count. */
  static boolean cameSinceKept(Scene scene) {
    String kept = scene.notes().get(NOTE);
    return kept != null
        && scene.counters().shows(SUCCESSES)
        && surplus(scene.counters()) > Long.parseLong(kept);
  }

  private static long surplus(Counters counters) {
    return counters.value(SUCCESSES) - CHANGES.stream().mapToLong(counters::value).sum();
  }
}
