package dev.afterack.model.gates;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a gate says.
 *
 * @param total how many proxies were asked
 * @param failures those that did not pass, worst first
 * @param evidenceAt the oldest evidence that was used
 * @param passesAt when it will pass if nothing changes, where that is known
 */
public record GateAnswer(
    GateStatus status,
    String reason,
    int passed,
    int total,
    List<Failure> failures,
    @Nullable Instant evidenceAt,
    @Nullable Instant passesAt) {

  public boolean pass() {
    return status == GateStatus.PASS;
  }

  /** Why one proxy did not pass. */
  public record Failure(String proxy, GateStatus status, String reason) {}
}
