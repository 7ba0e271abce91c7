package dev.afterack.model.check;

import java.time.Duration;
import java.time.Instant;

/**
 * Follows a fault that only traffic shows, from how far a failure and a success counter rose.
 *
 * <p>It begins when more than a stray share of one poll's attempts fail. It ends on successes
 * without failures, or after 15 quiet intervals. Under sparse traffic a partial fault shows
 * successes in between, so one that has come back must stay away for longer.
 */
public final class Trouble {
  private static final int QUIET_INTERVALS = 15;
  private static final int INTERVALS_AFTER_RELAPSE = 5;
  private static final int STRAY_ONE_IN = 20;

  private Trouble() {}

  /**
   * Call it at every assessment for as long as the subject exists.
   *
   * @param name unique among all rules, such as the code and the stat prefix
   * @return whether the trouble lasts
   */
  public static boolean lasts(Scene scene, String name, long newFailures, long newSuccesses) {
    Notes notes = scene.notes();
    String openNote = "trouble/open/" + name;
    String failedNote = "trouble/failed/" + name;
    String relapseNote = "trouble/relapse/" + name;
    boolean wasOpen = notes.has(openNote);
    boolean failing = newFailures > 0 && newFailures * STRAY_ONE_IN > newFailures + newSuccesses;
    String failedBefore = notes.get(failedNote);
    if (!failing && !wasOpen && failedBefore == null) {
      return false;
    }
    Instant readAt = scene.admin().readAt();
    // After a restart of Afterack the time is lost, and the quiet period begins again.
    Instant failedAt = failing || failedBefore == null ? readAt : Instant.parse(failedBefore);
    long quietIntervals = Duration.between(failedAt, readAt).dividedBy(scene.policy().interval());
    if (quietIntervals >= QUIET_INTERVALS) {
      return false;
    }
    boolean relapsed = notes.has(relapseNote) || (failing && !wasOpen && failedBefore != null);
    boolean recovered =
        newSuccesses > 0 && (!relapsed || quietIntervals >= INTERVALS_AFTER_RELAPSE);
    boolean open = failing || (wasOpen && !recovered);
    notes.pass(failedNote, failedAt.toString());
    if (open) {
      notes.keep(openNote, "");
      if (relapsed) {
        notes.pass(relapseNote, "");
      }
    }
    return open;
  }
}
