package dev.afterack.model.evidence;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import java.util.Set;

/**
 * All that is known about one proxy, from each source.
 *
 * @param saved whether it comes from files: nothing can be read again, and time stands still
 * @param excerpts the types of which the dumps hold only some entries, so that none is known absent
 * @param maybeWarming what is listed as active, from an answer that would look the same if it
 *     warmed
 */
public record Evidence(
    Feed<AdminEvidence> admin,
    Feed<Intent> csds,
    boolean saved,
    Set<ResourceType> excerpts,
    Set<ResourceKey> maybeWarming) {

  public Evidence(Feed<AdminEvidence> admin, Feed<Intent> csds, boolean saved) {
    this(admin, csds, saved, Set.of(), Set.of());
  }

  public static Evidence live(Feed<AdminEvidence> admin, Feed<Intent> csds) {
    return new Evidence(admin, csds, false);
  }
}
