package dev.afterack.samples.testbed;

/**
 * Envoy's ACK or NACK of one response.
 *
 * @param error the text of a NACK, or empty
 */
public record Answer(ResourceType type, String version, boolean acked, String error) {
  @Override
  public String toString() {
    String what = type.word() + " version " + version;
    return acked ? "ACK of " + what : "NACK of " + what + ": " + error.strip();
  }
}
