package dev.afterack.alerts;

import java.time.Duration;

/** The more often an alert has come back, the longer it must be gone before it resolves. */
final class FlapDamping {
  static final int MAX_RECURRENCES = 3;

  private static final int FACTOR = 4;
  private static final Duration LONGEST = Duration.ofMinutes(30);

  private FlapDamping() {}

  static Duration quietPeriod(AlertSettings settings, int recurrences) {
    if (recurrences == 0) {
      return settings.resolveAfter();
    }
    Duration damped =
        longer(settings.resolveAfter(), settings.groupWait())
            .multipliedBy((long) Math.pow(FACTOR, recurrences));
    return longer(settings.resolveAfter(), damped.compareTo(LONGEST) < 0 ? damped : LONGEST);
  }

  /** For how long after it resolved a return counts as a recurrence. */
  static Duration memory(AlertSettings settings) {
    return quietPeriod(settings, MAX_RECURRENCES);
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }
}
