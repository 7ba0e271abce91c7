package dev.afterack.model;

import dev.afterack.model.evidence.AdminEvidence;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one assessment of a proxy hands to the next. Only the keepsake needs storing; the rest
 * refers to objects that are in use anyway, and is rebuilt within two polls.
 *
 * @param latest the admin evidence that was assessed last
 * @param earlier the read of the same process before that one
 * @param sightings when each thing that awaits confirmation or the end of grace was first seen
 */
public record Memory(
    Keepsake keepsake,
    @Nullable Assessment assessment,
    @Nullable AdminEvidence latest,
    @Nullable AdminEvidence earlier,
    Map<String, Instant> sightings) {

  public static final Memory EMPTY = restored(Keepsake.EMPTY);

  public static Memory restored(Keepsake keepsake) {
    return new Memory(keepsake, null, null, null, Map.of());
  }
}
