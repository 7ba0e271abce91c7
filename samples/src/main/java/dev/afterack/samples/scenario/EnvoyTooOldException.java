package dev.afterack.samples.scenario;

/** A scenario cannot be played, because of how the Envoy at hand behaves. */
public final class EnvoyTooOldException extends RuntimeException {
  private static final long serialVersionUID = 1;

  EnvoyTooOldException(int minorVersion, String reason) {
    super("skipped before Envoy 1." + minorVersion + ": " + reason);
  }
}
