package dev.afterack.collector.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.targets.Turns;
import dev.afterack.collector.targets.Turns.Need;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A fleet on a simulated clock. Each proxy asks for a poll an interval after its last. */
class ByteBudgetTest {
  private static final long RATE = 5_000_000;
  private static final long SECOND = 1_000;
  private static final long INTERVAL = 15 * SECOND;
  private static final long LARGE = 2_000_000;

  private record Event(long at, long order, Runnable action) {}

  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private long now;
  private long order;
  private long bytes;
  private final ByteBudget budget =
      new ByteBudget(128, () -> now * 1_000_000, task -> after(50, task));

  ByteBudgetTest() {
    budget.limitTo(() -> RATE);
  }

  private final class Proxy {
    final ByteBudget.Account account = budget.account();
    Turns.Turn turn = whole -> {};
    long size;
    long rest = INTERVAL;
    boolean hangs;
    boolean awaited;
    int polls;
    long longestWait;

    void ask() {
      long askedAt = now;
      turn =
          account.ask(
              () -> {
                longestWait = Math.max(longestWait, now - askedAt);
                after(hangs ? 10 * SECOND : 300, this::answer);
              });
      if (awaited) {
        press();
      }
    }

    void press() {
      account.press(Need.AWAITED);
      int before = polls;
      after(
          SECOND,
          () -> {
            if (polls == before) {
              press();
            }
          });
    }

    void answer() {
      polls++;
      account.count(hangs ? 0 : size);
      bytes += hangs ? 0 : size;
      turn.end(!hangs);
      after(hangs ? 8 * INTERVAL : rest, this::ask);
    }
  }

  @Test
  void aFleetThatFitsIsNotHeldBack() {
    List<Proxy> fleet = fleet(2_000, 30_000);
    run(60);
    fleet.forEach(proxy -> proxy.longestWait = 0);
    run(60);
    assertThat(fleet).allMatch(proxy -> proxy.longestWait < SECOND && proxy.polls >= 7);
  }

  @Test
  void aFleetThatDoesNotFitUsesTheRateAndTakesTurns() {
    List<Proxy> fleet = fleet(2_000, LARGE);
    assertThat(run(900)).isBetween(RATE * 98 / 100, RATE * 102 / 100);
    assertThat(fleet).allMatch(proxy -> proxy.polls == 1 || proxy.polls == 2);
    assertThat(budget.longestWait()).isGreaterThan(Duration.ofMinutes(12));
    assertThat(budget.waitingLongerThan(Duration.ofMillis(INTERVAL))).isBetween(1_900L, 1_999L);
    assertThat(fleet.get(0).account.delay()).isGreaterThan(Duration.ofMillis(INTERVAL));
  }

  @Test
  void suspectsKeepTheirIntervalAndAGateOnManyDoesNotDelayOneOnFew() {
    List<Proxy> fleet = fleet(500, LARGE);
    List<Proxy> suspects = fleet.subList(490, 500);
    suspects.forEach(proxy -> proxy.account.rank(Need.SUSPECT));
    run(120);
    assertThat(suspects).allMatch(proxy -> proxy.longestWait < 6 * SECOND && proxy.polls >= 6);

    fleet.forEach(proxy -> proxy.account.rank(Need.AWAITED_AMONG_MANY));
    Proxy gated = gated();
    run(1);
    assertThat(gated.polls).isOne();
  }

  @Test
  void needEndsWithTheCallerWhoWaited() {
    List<Proxy> fleet = fleet(500, LARGE);
    run(20);
    fleet.subList(400, 500).forEach(proxy -> proxy.account.press(Need.AWAITED_AMONG_MANY));
    run(60);
    assertThat(fleet.subList(400, 500).stream().filter(proxy -> proxy.polls > 0))
        .hasSizeBetween(3, 9);
  }

  @Test
  void gatesThatNeverEndKeepToTheRateAndLeaveEveryFourthTurn() {
    List<Proxy> fleet = fleet(60, LARGE);
    List<Proxy> suspects = fleet.subList(18, 20);
    suspects.forEach(proxy -> proxy.account.rank(Need.SUSPECT));
    Stream.generate(this::gated).limit(30).forEach(proxy -> proxy.rest = SECOND);
    assertThat(run(300)).isLessThan(RATE * 102 / 100);
    assertThat(fleet).allMatch(proxy -> proxy.polls > 0);
    assertThat(suspects).allMatch(proxy -> proxy.polls >= 12);
  }

  @Test
  void aGateDoesNotWaitWhileTheDebtOfASuddenPushIsPaid() {
    List<Proxy> fleet = fleet(2_000, 30_000);
    run(60);
    fleet.forEach(proxy -> proxy.size = LARGE);
    long burst = run(2) * 2;
    assertThat(burst).isGreaterThan(10 * RATE);
    Proxy gated = gated();
    long paying = run(1);
    assertThat(gated.polls).isOne();
    assertThat((burst + paying + run(597) * 597) / 600).isLessThan(RATE * 120 / 100);
  }

  @Test
  void targetsThatHangTakeNothingFromTheOthers() {
    List<Proxy> fleet = fleet(200, LARGE);
    run(100);
    fleet.subList(0, 40).forEach(proxy -> proxy.hangs = true);
    fleet.subList(0, 40).forEach(proxy -> proxy.account.rank(Need.SUSPECT));
    assertThat(run(600)).isGreaterThan(RATE * 97 / 100);
  }

  @Test
  void moreTargetsThatHangThanThereArePlacesDelayNoOtherOnceTheyAreKnown() {
    List<Proxy> healthy = fleet(200, 30_000);
    List<Proxy> hanging = fleet(2_000, 30_000);
    run(60);
    hanging.forEach(proxy -> proxy.hangs = true);
    hanging.forEach(proxy -> proxy.account.rank(Need.SUSPECT));
    run(600);
    healthy.forEach(proxy -> proxy.longestWait = 0);
    hanging.forEach(proxy -> proxy.polls = 0);

    run(600);

    assertThat(healthy).allMatch(proxy -> proxy.longestWait < SECOND);
    assertThat(hanging).allMatch(proxy -> proxy.polls > 0);
  }

  @Test
  void targetsThatHangLeaveAPlaceForAGate() {
    budget.limitTo(() -> 1e12);
    for (Proxy proxy : fleet(4_000, 0)) {
      proxy.hangs = true;
    }
    run(5);
    Proxy gated = gated();
    run(1);
    assertThat(gated.polls).isOne();
  }

  @Test
  void aPathThatIsSlowerThanTheBudgetIsNotFlooded() {
    int[] running = {0};
    for (int i = 0; i < 100; i++) {
      ByteBudget.Account account = budget.account();
      var unused =
          account.ask(
              () -> {
                running[0]++;
                IntStream.rangeClosed(1, 60)
                    .forEach(second -> after(second * SECOND, () -> account.count(100_000)));
              });
    }
    run(30);
    assertThat(running[0]).isBetween(5, 10);
  }

  @Test
  void whatCannotWaitCountsButStarvesNobody() {
    fleet(500, LARGE);
    run(10);
    budget.overhead(25 * RATE);
    assertThat(run(100)).isBetween(RATE * 72 / 100, RATE * 78 / 100);
    IntStream.range(0, 100).forEach(i -> after(i * SECOND, () -> budget.overhead(2 * RATE)));
    assertThat(run(100)).isBetween(RATE * 22 / 100, RATE * 28 / 100);
  }

  @Test
  void aWithdrawnReadNeverBegins() {
    List<Proxy> fleet = fleet(100, LARGE);
    run(16);
    fleet.get(99).turn.end(false);
    run(100);
    assertThat(fleet.get(99).polls).isZero();
  }

  private List<Proxy> fleet(int count, long size) {
    List<Proxy> fleet = Stream.generate(Proxy::new).limit(count).toList();
    for (int i = 0; i < count; i++) {
      fleet.get(i).size = size;
      after(i * INTERVAL / count, fleet.get(i)::ask);
    }
    return fleet;
  }

  private Proxy gated() {
    Proxy proxy = fleet(1, LARGE).get(0);
    proxy.awaited = true;
    return proxy;
  }

  private void after(long millis, Runnable action) {
    events.add(new Event(now + millis, order++, action));
  }

  /** Returns the bytes a second that the polls took meanwhile. */
  private long run(long seconds) {
    long end = now + seconds * SECOND;
    long before = bytes;
    while (events.element().at() <= end) {
      Event next = events.remove();
      now = next.at();
      next.action().run();
    }
    now = end;
    return (bytes - before) / seconds;
  }
}
