package dev.afterack.model;

import java.time.Duration;
import java.util.List;

/**
 * The result of assessing a proxy.
 *
 * @param keepsakeChanged whether the memory's keepsake is worth storing again
 * @param applied the changes that became effective since the last assessment
 */
public record Outcome(
    Assessment assessment,
    Memory memory,
    boolean keepsakeChanged,
    List<Transition> transitions,
    List<Applied> applied) {

  /** How long one change took from being sent, or first seen, to being effective. */
  public record Applied(ResourceType type, Duration took) {}
}
