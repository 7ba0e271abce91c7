package dev.afterack.model.evidence;

/**
 * All that is known about one proxy, from each source.
 *
 * @param saved whether it comes from files: nothing can be read again, and time stands still
 */
public record Evidence(Feed<AdminEvidence> admin, Feed<Intent> csds, boolean saved) {

  public static Evidence live(Feed<AdminEvidence> admin, Feed<Intent> csds) {
    return new Evidence(admin, csds, false);
  }
}
