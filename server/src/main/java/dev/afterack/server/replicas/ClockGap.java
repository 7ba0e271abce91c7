package dev.afterack.server.replicas;

import dev.afterack.model.Assessment;
import dev.afterack.model.Provenance;
import dev.afterack.server.fleet.SourceStatus;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;

/**
 * How far this replica's clock is ahead of another's: at least and at most. The times that let a
 * gate pass are moved to this clock, each by the bound that cannot make it pass early.
 */
record ClockGap(Duration least, Duration most) {
  static final ClockGap NONE = new ClockGap(Duration.ZERO, Duration.ZERO);

  Instant translate(Method component, Instant time) {
    if (time.equals(Instant.EPOCH) || time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
      return time;
    }
    Class<?> type = component.getDeclaringClass();
    if (type == Assessment.class || type == SourceStatus.class) {
      return time.plus(least);
    }
    return type == Provenance.Era.class && component.getName().equals("bypassUntil")
        ? time.plus(most)
        : time;
  }
}
