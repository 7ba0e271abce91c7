package dev.afterack.server.fleet;

import dev.afterack.collector.targets.Turns;
import dev.afterack.collector.targets.Turns.Need;
import dev.afterack.model.Assessment;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.Severity;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells a budget how much one proxy's polls matter, and tells the model when they lag. */
final class Urgency {
  private static final BlindSpot STRETCHED =
      new BlindSpot(
          "timely polls",
          "Its polls wait their turn in the Kubernetes API server's budget, so a change can take longer than an interval to show.",
          "Hold a gate request for it with wait=, raise kubernetes.maxBytesPerSecond or kubernetes.maxForwards, or use via: pod-ip.");

  private final Turns turns;
  private @Nullable Instant firstDoubtedRead;
  private boolean suspect;
  private boolean doubted;

  Urgency(Turns turns) {
    this.turns = turns;
  }

  /** A caller waits for this proxy, as one of so many. */
  void awaitedAmong(int proxies) {
    turns.press(proxies <= Need.FEW ? Need.AWAITED : Need.AWAITED_AMONG_MANY);
  }

  void assessed(Assessment assessment, Feed<AdminEvidence> feed) {
    boolean failed = feed.failure() != null;
    if (assessment.verdict() != Verdict.UNKNOWN || failed) {
      suspect = failed || assessment.verdict() != Verdict.OK;
      doubted = !failed && assessment.wantsAnotherLook() && !hasDoubtedLong(assessment);
      if (!assessment.wantsAnotherLook()) {
        firstDoubtedRead = null;
      }
    } else {
      // Evidence that has grown old in the queue clears nobody.
      suspect |= assessment.findings().stream().anyMatch(open -> open.severity() != Severity.INFO);
    }
    turns.rank(doubted ? Need.DOUBTED : suspect ? Need.SUSPECT : Need.ROUTINE);
  }

  /**
   * Under constant churn each read leaves a new doubt, which must not keep the suspects waiting.
   */
  private boolean hasDoubtedLong(Assessment assessment) {
    if (firstDoubtedRead == null) {
      firstDoubtedRead = assessment.adminReadAt();
    }
    return !Objects.equals(firstDoubtedRead, assessment.adminReadAt());
  }

  Feed<AdminEvidence> marked(Feed<AdminEvidence> feed, Duration interval) {
    return turns.delay().compareTo(interval) > 0 ? feed.stretched(STRETCHED) : feed;
  }
}
