package dev.afterack.model.gates;

import dev.afterack.model.gates.Question.Reply;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the proxies' replies up to a gate's answer. */
final class Tally {
  private final BigDecimal minPercent;
  private final int expect;
  private final List<GateAnswer.Failure> failures = new ArrayList<>();
  private final List<Instant> passTimes = new ArrayList<>();
  private int passed;
  private @Nullable Instant oldest;

  Tally(BigDecimal minPercent, int expect) {
    this.minPercent = minPercent;
    this.expect = expect;
  }

  void add(String proxy, Reply reply, @Nullable Instant evidenceAt) {
    if (reply.status() == GateStatus.PASS) {
      passed++;
    } else {
      failures.add(new GateAnswer.Failure(proxy, reply.status(), reply.reason()));
    }
    if (reply.passesAt() != null) {
      passTimes.add(reply.passesAt());
    }
    if (evidenceAt != null && (oldest == null || evidenceAt.isBefore(oldest))) {
      oldest = evidenceAt;
    }
  }

  /** {@code nobody} is the reason where no proxy was asked. */
  GateAnswer answer(String nobody) {
    failures.sort(
        Comparator.comparing(GateAnswer.Failure::status).thenComparing(GateAnswer.Failure::proxy));
    int total = passed + failures.size();
    int needed =
        minPercent
            .multiply(BigDecimal.valueOf(total))
            .movePointLeft(2)
            .setScale(0, RoundingMode.CEILING)
            .intValue();
    String counts = passed + " of " + total + (total == 1 ? " proxy passes" : " proxies pass");
    if (total >= expect && passed >= needed) {
      return answer(GateStatus.PASS, counts + ".", total, null);
    }
    if (passed >= needed) {
      String reason =
          total == 0 ? nobody : "Only " + total + " of the " + expect + " expected proxies match.";
      return answer(total == 0 ? GateStatus.UNKNOWN : GateStatus.PENDING, reason, total, null);
    }
    // The worst that the allowance cannot absorb: one failure within it still leaves "not yet".
    GateAnswer.Failure decisive = failures.get(total - needed);
    Collections.sort(passTimes);
    int lacking = needed - passed;
    Instant passesAt =
        total >= expect && passTimes.size() >= lacking ? passTimes.get(lacking - 1) : null;
    return answer(
        decisive.status(),
        counts + "; " + decisive.proxy() + ": " + decisive.reason(),
        total,
        passesAt);
  }

  private GateAnswer answer(
      GateStatus status, String reason, int total, @Nullable Instant passesAt) {
    return new GateAnswer(status, reason, passed, total, List.copyOf(failures), oldest, passesAt);
  }
}
