package dev.afterack.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change worth a line in the history.
 *
 * @param resource {@link ResourceKey#PROXY} for the proxy as a whole
 * @param code for {@link Kind#FINDING} only
 * @param from the word before: a verdict, sync, severity or state; null if there was none
 * @param to the word after; null if the finding cleared or the resource left
 * @param digest the live contents afterwards, for {@link Kind#RESOURCE} only
 */
public record Transition(
    Instant at,
    Kind kind,
    ResourceKey resource,
    @Nullable FindingCode code,
    @Nullable String from,
    @Nullable String to,
    String message,
    @Nullable String version,
    @Nullable String digest) {

  /** What changed. */
  public enum Kind implements Word {
    VERDICT,
    SYNC,
    FINDING,
    RESOURCE,
    /** Another Envoy process took over. */
    RESTART,
    /** The store had to drop transitions here. It belongs to no proxy. */
    GAP
  }
}
