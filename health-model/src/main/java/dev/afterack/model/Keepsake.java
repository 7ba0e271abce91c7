package dev.afterack.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a proxy's {@link Memory} that is stored, so that a restart carries on from it. It is
 * small: it names only what is wrong, and the latches.
 *
 * @param processStart the Envoy process that the notes are about
 * @param states the resources that were last recorded as not effective
 * @param notes the rules' latches; opaque to the store
 */
public record Keepsake(
    @Nullable Instant processStart,
    @Nullable Verdict verdict,
    @Nullable Sync sync,
    List<Finding> findings,
    Map<ResourceKey, Recorded> states,
    Map<String, String> notes) {

  public static final Keepsake EMPTY =
      new Keepsake(null, null, null, List.of(), Map.of(), Map.of());

  /** A state and when it began. */
  public record Recorded(ResourceState state, Instant since) {}
}
