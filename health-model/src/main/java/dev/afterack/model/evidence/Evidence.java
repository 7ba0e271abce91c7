package dev.afterack.model.evidence;

import dev.afterack.model.ResourceType;
import java.util.Set;

/**
 * All that is known about one proxy, from each source.
 *
 * @param saved whether it comes from files: nothing can be read again, and time stands still
 * @param excerpts the types of which the dumps hold only some entries, so that none is known absent
 */
public record Evidence(
    Feed<AdminEvidence> admin, Feed<Intent> csds, boolean saved, Set<ResourceType> excerpts) {

  public Evidence(Feed<AdminEvidence> admin, Feed<Intent> csds, boolean saved) {
    this(admin, csds, saved, Set.of());
  }

  public static Evidence live(Feed<AdminEvidence> admin, Feed<Intent> csds) {
    return new Evidence(admin, csds, false);
  }
}
