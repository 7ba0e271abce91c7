package dev.afterack.collector.admin;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimetableTest {
  private static final Duration INTERVAL = ofSeconds(15);

  private final Timetable timetable = new Timetable("edge:9901", INTERVAL, ZERO);

  @Test
  void aFleetIsSpreadOverTheInterval() {
    int[] perSecond = new int[16];
    for (int i = 0; i < 1500; i++) {
      Timetable each = new Timetable("edge-" + i + ":9901", INTERVAL, ZERO);
      each.succeeded(ZERO, ZERO);
      perSecond[(int) (each.next(false).toSeconds() % 15)]++;
    }
    assertThat(Arrays.stream(perSecond, 0, 15)).allMatch(count -> count > 60 && count < 140);
  }

  @Test
  void pollsAreOneIntervalApartAndSlowTimersAtMostTen() {
    timetable.succeeded(ZERO, ZERO);
    Duration lastSlow = ZERO;
    int slowPolls = 0;
    for (int i = 0; i < 100; i++) {
      Duration due = timetable.next(false);
      assertThat(due.minus(lastSlow)).isLessThanOrEqualTo(INTERVAL.multipliedBy(10));
      Duration began = due.plusMillis(i % 3);
      if (timetable.isSlowTimerDue(began)) {
        lastSlow = due;
        slowPolls++;
      }
      timetable.succeeded(began, began.plusSeconds(1));
      assertThat(timetable.next(false)).isEqualTo(due.plus(INTERVAL));
    }
    assertThat(slowPolls).isBetween(10, 12);
  }

  @Test
  void demandsAreLimitedAndMoreSoForASlowProxy() {
    Timetable rare = new Timetable("edge:9901", Duration.ofDays(1000), ZERO);
    rare.succeeded(ZERO, ofMillis(5));
    assertThat(rare.next(true)).isEqualTo(ofMillis(250));
    rare.succeeded(ZERO, ofSeconds(1));
    assertThat(rare.next(true)).isEqualTo(ofSeconds(5));
  }

  @Test
  void timeoutsBackOffUntilAPollSucceeds() {
    for (int seconds : List.of(15, 30, 60, 120, 120)) {
      timetable.failed(ZERO, ZERO, true);
      assertThat(timetable.next(true)).isEqualTo(ofSeconds(seconds));
      assertThat(timetable.next(false)).isBetween(ofSeconds(seconds), ofSeconds(seconds + 15));
    }
    timetable.succeeded(ZERO, ZERO);
    assertThat(timetable.next(true)).isEqualTo(ofMillis(250));
  }
}
