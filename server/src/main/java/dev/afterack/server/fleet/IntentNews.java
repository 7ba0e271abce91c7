package dev.afterack.server.fleet;

import dev.afterack.model.Assessment;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Statuses;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/**
 * Whether a control plane's answer calls for assessing a proxy now. One answer covers the fleet,
 * and of most proxies says what it said before; that only makes their last assessment's read newer.
 */
final class IntentNews {
  private IntentNews() {}

  static boolean concerns(Member member, Feed<Intent> feed, Duration interval) {
    Assessment last = member.memory.assessment();
    Intent used = member.intent.latest();
    Intent intent = feed.latest();
    if (last == null || used == null || intent == null || member.admin == null) {
      return !feed.equals(member.intent);
    }
    if (!Objects.equals(feed.failure(), member.intent.failure()) || !saysTheSame(intent, used)) {
      return true;
    }
    return !intent.readAt().equals(used.readAt())
        && (last.wantsAnotherLook()
            || last.verdict() == Verdict.CONVERGING
            || last.verdict() == Verdict.UNKNOWN
            || (intent.connected() && last.intended() == null)
            || (last.verdict() != Verdict.OK && hasPending(last))
            || member.admin.wasRequestedSince(used.readAt())
            || Duration.between(used.readAt(), intent.readAt())
                    .abs()
                    .dividedBy(2)
                    .compareTo(interval)
                >= 0);
  }

  /** Its grace may end with this read, though a finding has the say on the verdict. */
  private static boolean hasPending(Assessment last) {
    return Statuses.notEffective(last.resources()).stream()
        .anyMatch(status -> status.state() == ResourceState.PENDING);
  }

  /** What assessing it would give, after an answer that does not concern it. */
  static Assessment reaffirmed(Assessment last, Instant readAt) {
    return new Assessment(
        last.verdict(),
        last.reason(),
        last.sync(),
        last.adminReadAt(),
        readAt,
        last.freshUntil(),
        last.process(),
        last.notLive(),
        last.findings(),
        last.resources(),
        last.awaited(),
        last.visibility(),
        last.certificates(),
        last.upstreams(),
        last.readiness(),
        last.wantsAnotherLook(),
        last.doubted(),
        last.intended(),
        last.inventory());
  }

  private static boolean saysTheSame(Intent one, Intent other) {
    return one.readAs(other.readAt()).equals(other);
  }
}
