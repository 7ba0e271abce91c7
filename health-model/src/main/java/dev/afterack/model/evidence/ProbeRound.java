package dev.afterack.model.evidence;

import dev.afterack.model.content.Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The probes that were made after one poll, and ended before a later one began.
 *
 * @param results none if no round has ended since the poll before
 * @param statsBefore those of the poll that they followed
 */
public record ProbeRound(List<Result> results, @Nullable Stats statsBefore) {
  public static final ProbeRound NONE = new ProbeRound(List.of(), null);

  /** How far a probe got. */
  public enum Reach {
    CONNECTED,
    UNREACHABLE,
    /** The listener's address is not known to be the proxy's own machine, so none was made. */
    NOT_ALLOWED
  }

  /**
   * One connection.
   *
   * @param served null without a handshake, or if it ended before a certificate came
   */
  public record Result(Probe probe, Reach reach, @Nullable Certificate served) {}
}
