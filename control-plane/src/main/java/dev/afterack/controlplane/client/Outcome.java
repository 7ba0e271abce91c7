package dev.afterack.controlplane.client;

import java.util.List;

/**
 * How a wait ended.
 *
 * @param answer the gate's last; {@code UNKNOWN}, with the reason, if Afterack could not be reached
 */
public record Outcome(Kind kind, GateAnswer answer) {
  /** The three endings. */
  public enum Kind {
    /** The gate passed, on reads that began after the call. */
    EFFECTIVE,
    /** What was awaited was refused, or was accepted and does not work. */
    FAILED,
    /** Neither was proved in time. It may be in effect or not. */
    TIMED_OUT
  }

  public boolean isEffective() {
    return kind == Kind.EFFECTIVE;
  }

  public String reason() {
    return answer.reason();
  }

  /** The proxies that do not pass, worst first, each with its reason. */
  public List<GateAnswer.Failure> failures() {
    return answer.failures();
  }

  @Override
  public String toString() {
    return kind + ": " + reason();
  }
}
