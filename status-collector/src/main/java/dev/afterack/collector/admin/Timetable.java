package dev.afterack.collector.admin;

import com.google.common.hash.Hashing;
import java.time.Duration;

/** When one target is polled. Times are durations since any fixed moment. */
final class Timetable {
  private static final Duration MIN_GAP = Duration.ofMillis(250);
  private static final Duration MAX_BACK_OFF = Duration.ofMinutes(2);

  /** Polls on demand keep a proxy busy for at most a fifth of the time. */
  private static final int REST_FACTOR = 4;

  /** With the wait for the next poll, that makes at most ten. */
  private static final int SLOW_TIMER_INTERVALS = 9;

  private final Duration interval;
  private final Duration offset;
  private Duration slowTimerDue;
  private Duration nextRegular = Duration.ZERO;
  private Duration nextOnDemand = Duration.ZERO;
  private int overloads;

  Timetable(String address, Duration interval, Duration now) {
    long hash = Hashing.farmHashFingerprint64().hashUnencodedChars(address).asLong();
    this.interval = interval;
    this.offset = Duration.ofNanos(Math.floorMod(hash, interval.toNanos()));
    // A fleet that is first seen at one moment must not do its heavy reads together ever after.
    this.slowTimerDue =
        now.plus(interval.multipliedBy(1 + Math.floorMod(hash >> 40, SLOW_TIMER_INTERVALS)));
  }

  Duration next(boolean demanded) {
    return demanded ? min(nextOnDemand, nextRegular) : nextRegular;
  }

  boolean isSlowTimerDue(Duration now) {
    return now.compareTo(slowTimerDue) >= 0;
  }

  void succeeded(Duration began, Duration ended) {
    if (isSlowTimerDue(began)) {
      slowTimerDue = began.plus(interval.multipliedBy(SLOW_TIMER_INTERVALS));
    }
    failed(began, ended, false);
  }

  void failed(Duration began, Duration ended, boolean overloaded) {
    overloads = overloaded ? Math.min(overloads + 1, 4) : 0;
    if (overloaded) {
      // Envoy goes on with a request that we gave up on, so leave it alone for a while.
      Duration pause = min(interval.multipliedBy(1L << (overloads - 1)), MAX_BACK_OFF);
      nextOnDemand = ended.plus(pause);
      nextRegular = slotAfter(nextOnDemand);
    } else {
      Duration rested = ended.plus(ended.minus(began).multipliedBy(REST_FACTOR));
      nextOnDemand = max(rested, began.plus(MIN_GAP));
      nextRegular = slotAfter(max(ended, began.plus(min(MIN_GAP, interval.dividedBy(2)))));
    }
  }

  private Duration slotAfter(Duration time) {
    long intoSlot = Math.floorMod(time.minus(offset).toNanos(), interval.toNanos());
    return time.plus(interval).minusNanos(intoSlot);
  }

  private static Duration min(Duration a, Duration b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  private static Duration max(Duration a, Duration b) {
    return a.compareTo(b) >= 0 ? a : b;
  }
}
