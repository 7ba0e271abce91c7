package dev.afterack.controlplane.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a gate said. Its reasons quote the proxies, so escape them for display.
 *
 * @param failures the proxies that do not pass, worst first
 * @param evidenceAt the oldest evidence used
 * @param passesAt when the gate will open by itself, where that is known
 */
public record GateAnswer(
    Status status,
    String reason,
    int passed,
    int total,
    List<Failure> failures,
    @Nullable Instant evidenceAt,
    @Nullable Instant passesAt) {
  /** Yes, not yet, broken, or cannot tell. A word newer than this library is {@code UNKNOWN}. */
  public enum Status {
    PASS,
    PENDING,
    FAIL,
    UNKNOWN
  }

  /** Why one proxy does not pass. */
  public record Failure(String proxy, Status status, String reason) {}

  public GateAnswer {
    failures = List.copyOf(failures);
  }

  public boolean pass() {
    return status == Status.PASS;
  }

  static GateAnswer unknown(String reason) {
    return new GateAnswer(Status.UNKNOWN, reason, 0, 0, List.of(), null, null);
  }

  static GateAnswer from(JsonObject json) {
    return new GateAnswer(
        json.word("status", Status.UNKNOWN),
        json.text("reason"),
        (int) json.number("passed"),
        (int) json.number("total"),
        json.objects("failures").stream()
            .map(
                one ->
                    new Failure(
                        one.text("proxy"), one.word("status", Status.UNKNOWN), one.text("reason")))
            .toList(),
        json.timeOrNull("evidenceAt"),
        json.timeOrNull("passesAt"));
  }
}
