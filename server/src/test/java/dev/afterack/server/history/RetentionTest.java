package dev.afterack.server.history;

import static dev.afterack.model.ResourceState.EFFECTIVE;
import static dev.afterack.server.history.Examples.NOW;
import static dev.afterack.server.history.Examples.QUICK;
import static dev.afterack.server.history.Examples.RETENTION;
import static dev.afterack.server.history.Examples.change;
import static dev.afterack.server.history.Examples.eventually;
import static dev.afterack.server.history.Examples.hold;
import static dev.afterack.server.history.Examples.names;
import static dev.afterack.server.history.Examples.noting;
import static dev.afterack.server.history.Examples.written;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ResourceKey;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class RetentionTest extends OnAnyDatabase {
  private final MovingClock clock = new MovingClock();

  @Test
  void oldEntriesGoAndTheirIdsAreNotReused() {
    try (Store store = open()) {
      written(store.record("a", "edge", null, Collections.nCopies(350, change("old", NOW))));
      written(store.record("a", "edge", null, List.of(change("young", NOW.plusSeconds(1)))));
      clock.advance(RETENTION.plusSeconds(1));
      eventually(() -> assertThat(names(store)).containsExactly("young"));
      clock.advance(Duration.ofSeconds(1));
      eventually(() -> assertThat(names(store)).isEmpty());
    }
    try (Store store = open()) {
      written(store.record("a", "edge", null, List.of(change("next", clock.instant()))));
      assertThat(store.history(HistoryQuery.newest(1)).items().get(0).id())
          .isEqualTo(store.log().origin() + 352);
    }
  }

  @Test
  void aQuietProxyKeepsItsKeepsakeAndAVanishedOneLosesIt() {
    try (Store store = open()) {
      written(store.record("quiet", "edge-1", noting("kept"), List.of()));
      written(store.record("vanished", "edge-2", noting("dropped"), List.of()));
    }
    clock.advance(RETENTION.multipliedBy(5));
    try (Store store = open()) {
      clock.awaitSweep();
      assertThat(store.load()).as("before the first polls").containsOnlyKeys("quiet", "vanished");

      written(store.record("quiet", "edge-1", null, List.of()));
      clock.advance(RETENTION.plusSeconds(1));
      clock.awaitSweep();
      assertThat(store.load()).containsOnlyKeys("quiet");
    }
  }

  @Test
  void lastGoodEndpointsGoOnceTheyAreSupersededOrOld() {
    ResourceKey hosts = ResourceKey.parse("endpoints/shop");
    try (Store store = open()) {
      var first = new WeakReference<>(hold(store, "edge", hosts, "first", EFFECTIVE));
      hold(store, "edge", hosts, "second", EFFECTIVE);
      hold(store, "edge", hosts, "third", EFFECTIVE);
      eventually(
          () -> {
            System.gc();
            assertThat(first.get()).isNull();
          });
      assertThat(store.past().lastGood("edge", hosts).orElseThrow().json()).contains("second");

      clock.advance(RETENTION.plusSeconds(1));
      eventually(() -> assertThat(store.past().lastGood("edge", hosts)).isEmpty());
    }
  }

  @Test
  void aQuietFleetWritesNothing() {
    try (Store store = open()) {
      written(store.record("a", "edge", noting("kept"), List.of()));
      assertThat(store.record("a", "edge", null, List.of())).isCompleted();
    }
    try (Handle sql = openSql()) {
      assertThat(KeepsakeTable.expire(sql, key -> true, NOW, NOW, 100)).isZero();
      assertThat(KeepsakeTable.expire(sql, key -> false, NOW, NOW, 100)).isOne();
    }
  }

  @Test
  void theFileLevelsOff() throws IOException {
    int days = 60;
    int entriesPerDay = 100;
    int nameLength = 2_000;
    long halfTheirText = (long) nameLength * entriesPerDay * days / 2;
    Random random = new Random(5);
    List<Long> growth = new ArrayList<>();
    Path file = directory.resolve("history.mv.db");
    // H2 would otherwise wait 45 real seconds before it reuses space.
    String url = "jdbc:h2:" + directory.resolve("history") + ";RETENTION_TIME=0";
    try (Store store =
        Store.open(new StoreSettings(directory, url, null, null, RETENTION), clock, QUICK)) {
      while (growth.size() < 6 && growth.stream().allMatch(bytes -> bytes >= halfTheirText)) {
        long before = Files.size(file);
        for (int day = 0; day < days; day++) {
          Instant today = clock.instant();
          written(
              store.record(
                  "a",
                  "edge",
                  noting("" + today),
                  IntStream.range(0, entriesPerDay)
                      .mapToObj(i -> change(random.nextInt() + "c".repeat(nameLength), today))
                      .toList()));
          clock.advance(Duration.ofDays(1));
          clock.awaitSweep();
        }
        growth.add(Files.size(file) - before);
      }
    }
    assertThat(growth)
        .as("bytes of growth in each stretch of days")
        .anyMatch(bytes -> bytes < halfTheirText);
  }

  private Store open() {
    return Store.open(settings(), clock, QUICK);
  }

  /** Retention reads it once per sweep, so two further reads enclose a whole one. */
  private static final class MovingClock extends Clock {
    private final AtomicReference<Instant> now = new AtomicReference<>(NOW);
    private final AtomicLong reads = new AtomicLong();

    void advance(Duration by) {
      now.updateAndGet(at -> at.plus(by));
    }

    void awaitSweep() {
      long before = reads.get();
      eventually(() -> assertThat(reads.get()).isGreaterThan(before + 1));
    }

    @Override
    public Instant instant() {
      reads.incrementAndGet();
      return now.get();
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }
}
