package dev.afterack.model;

import dev.afterack.model.engine.Footing;
import dev.afterack.model.evidence.AdminEvidence;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one assessment of a proxy hands to the next. Only the keepsake needs storing; the rest
 * refers to objects that are in use anyway, and is rebuilt within two polls.
 *
 * @param latest the admin read that was assessed last
 * @param earlier the read before that one, if it was of the same process
 * @param sightings when each thing that awaits confirmation or the end of grace was first seen
 * @param footing what the assessment's resources came from; it only saves work
 */
public record Memory(
    Keepsake keepsake,
    @Nullable Assessment assessment,
    Poll latest,
    Poll earlier,
    Map<String, Instant> sightings,
    @Nullable Footing footing) {

  public static final Memory EMPTY = restored(Keepsake.EMPTY);

  public Memory(
      Keepsake keepsake,
      @Nullable Assessment assessment,
      Poll latest,
      Poll earlier,
      Map<String, Instant> sightings) {
    this(keepsake, assessment, latest, earlier, sightings, null);
  }

  public static Memory restored(Keepsake keepsake) {
    Poll none = new Poll(null, keepsake.notes());
    return new Memory(keepsake, null, none, none, Map.of(), Footing.NONE);
  }

  /** An admin read, and the notes that the rules made of it. */
  public record Poll(@Nullable AdminEvidence admin, Map<String, String> notes) {}
}
