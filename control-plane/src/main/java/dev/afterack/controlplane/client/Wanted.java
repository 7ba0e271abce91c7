package dev.afterack.controlplane.client;

import java.time.Instant;

/** Which contents of a resource are awaited. Immutable. */
public final class Wanted {
  final Parameters parameters;

  private Wanted(Parameters parameters) {
    this.parameters = parameters;
  }

  /** Whatever the control plane now reports as intended. Afterack must be reading its CSDS. */
  public static Wanted intended() {
    return of("intended", "true");
  }

  /** The response's version; on delta xDS, the resource's own. */
  public static Wanted version(String version) {
    return of("version", version);
  }

  /** Contents whose redacted JSON has this text. */
  public static Wanted contains(String text) {
    return of("contains", text);
  }

  /** Contents whose redacted JSON lacks this text. */
  public static Wanted absent(String text) {
    return of("absent", text);
  }

  /** The contents with this {@linkplain Transition#digest digest}, say those of the canary. */
  public static Wanted digest(String digest) {
    return of("digest", digest);
  }

  /** Any contents that arrived after this time. */
  public static Wanted changedSince(Instant time) {
    return of("changedSince", time.toString());
  }

  /** Both must hold. */
  public Wanted and(Wanted other) {
    return new Wanted(parameters.plus(other.parameters));
  }

  private static Wanted of(String name, String value) {
    return new Wanted(Parameters.NONE.plus(name, value));
  }

  @Override
  public String toString() {
    return "Wanted[" + parameters + "]";
  }
}
