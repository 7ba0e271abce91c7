package dev.afterack.server.fleet;

import dev.afterack.model.Assessment;
import dev.afterack.model.Verdict;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Intent;
import java.time.Duration;
import java.util.Objects;

/**
 * Whether a control plane's answer calls for assessing a proxy now. One answer covers the fleet,
 * and of most proxies says what it said before; their own next poll takes that in.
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
            || member.admin.wasRequestedSince(used.readAt())
            || Duration.between(used.readAt(), intent.readAt())
                    .abs()
                    .dividedBy(2)
                    .compareTo(interval)
                >= 0);
  }

  private static boolean saysTheSame(Intent one, Intent other) {
    return one.readAs(other.readAt()).equals(other);
  }
}
