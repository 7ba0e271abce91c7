package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.CLOCK;
import static dev.afterack.server.history.Examples.PATIENCE;
import static dev.afterack.server.history.Examples.changes;
import static dev.afterack.server.history.Examples.eventually;
import static dev.afterack.server.history.Examples.names;
import static dev.afterack.server.history.Examples.noting;
import static dev.afterack.server.history.Examples.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.afterack.model.Transition;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutageTest {
  private static final Tuning SMALL_BUFFER =
      new Tuning(1_000, Duration.ofMillis(20), Duration.ofHours(1), 100, PATIENCE);

  @TempDir Path directory;
  private Store store;

  @BeforeEach
  void open() {
    store = Store.open(FaultyDisk.under(directory), CLOCK, SMALL_BUFFER);
    written(store.record("a", "edge", noting("before"), changes("before")));
  }

  @AfterEach
  void close() {
    FaultyDisk.FULL.set(false);
    FaultyDisk.SYNC_FAILS.set(false);
    store.close();
  }

  @Test
  void writesWaitOutAFullDisk() {
    FaultyDisk.FULL.set(true);
    CompletableFuture<Void> first = store.record("a", "edge", noting("first"), changes("first"));
    eventually(() -> assertThat(store.trouble()).contains("No space left on device"));
    CompletableFuture<Void> second = store.record("a", "edge", noting("second"), changes("second"));
    assertThat(first).isNotDone();

    FaultyDisk.FULL.set(false);
    written(first);
    written(second);
    assertThat(store.trouble()).isNull();
    assertThat(names(store)).containsExactly("second", "first", "before");
    assertThat(store.load().get("a").keepsake()).isEqualTo(noting("second"));
  }

  @Test
  void aDiskThatIsFullByFitsLosesNothing() {
    Random random = new Random(1);
    List<String> expected = new ArrayList<>(List.of("before"));
    for (int round = 0; round < 15; round++) {
      FaultyDisk.FULL.set(true);
      var write = store.record("a", "edge", noting("n" + round), changes("c" + round));
      for (int fit = 0; fit < 6; fit++) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(random.nextInt(12_000_000)));
        FaultyDisk.FULL.set(fit % 2 == 1 && fit < 5);
      }
      written(write);
      expected.add(0, "c" + round);
    }
    assertThat(names(store)).isEqualTo(expected);
  }

  @Test
  void aCommitThatWasNotSyncedIsNeitherShownEarlyNorWrittenTwice() {
    FaultyDisk.SYNC_FAILS.set(true);
    CompletableFuture<Void> write = store.record("a", "edge", null, changes("once"));
    eventually(() -> assertThat(store.trouble()).isNotNull());
    await()
        .atMost(PATIENCE)
        .ignoreException(StoreException.class)
        .untilAsserted(() -> assertThat(names(store)).containsExactly("before"));

    FaultyDisk.SYNC_FAILS.set(false);
    written(write);
    assertThat(names(store)).containsExactly("once", "before");
  }

  @Test
  void aFullBufferDropsTransitionsAndKeepsTheLatestKeepsake() {
    FaultyDisk.FULL.set(true);
    List<CompletableFuture<Void>> writes =
        IntStream.range(0, 50)
            .mapToObj(i -> store.record("a", "edge", noting("n" + i), changes("c" + i)))
            .toList();
    long dropped = writes.stream().filter(CompletableFuture::isCompletedExceptionally).count();
    assertThat(dropped).isBetween(40L, 49L).isEqualTo(store.droppedTransitions());
    eventually(() -> assertThat(store.trouble()).contains("dropped so far: " + dropped));

    FaultyDisk.FULL.set(false);
    eventually(() -> assertThat(writes).allMatch(CompletableFuture::isDone));
    eventually(() -> assertThat(store.load().get("a").keepsake()).isEqualTo(noting("n49")));
    List<Transition> gaps =
        store.history(HistoryQuery.newest(100)).items().stream()
            .map(HistoryEntry::transition)
            .filter(t -> t.kind() == Transition.Kind.GAP)
            .toList();
    assertThat(names(store)).hasSize(51 - (int) dropped + gaps.size());
    assertThat(
            gaps.stream()
                .mapToLong(gap -> Long.parseLong(gap.message().replaceAll("\\D", "")))
                .sum())
        .isEqualTo(dropped);
  }

  @Test
  void aWriteThatHangsIsTrouble() {
    store.close();
    store =
        Store.open(
            FaultyDisk.under(directory),
            CLOCK,
            new Tuning(1_000, PATIENCE, Duration.ofHours(1), 100, Duration.ofMillis(50)));
    CompletableFuture<Void> write;
    FaultyDisk.HEAD.acquireUninterruptibly();
    try {
      write = store.record("a", "edge", null, changes("late"));
      eventually(() -> assertThat(store.trouble()).contains("written too slowly"));
    } finally {
      FaultyDisk.HEAD.release();
    }

    written(write);
    assertThat(store.trouble()).isNull();
  }

  @Test
  void closingDuringAnOutageFailsWhatWaitsAndLeavesAGap() {
    store.startHeartbeat();
    FaultyDisk.FULL.set(true);
    CompletableFuture<Void> write = store.record("a", "edge", null, changes("lost"));

    store.close();
    assertThat(write).isCompletedExceptionally();

    FaultyDisk.FULL.set(false);
    for (int start = 0; start < 2; start++) {
      store = Store.open(FaultyDisk.under(directory), CLOCK, SMALL_BUFFER);
      store.startHeartbeat();
      written(store.record("a", "edge", null, List.of()));
      assertThat(store.history(HistoryQuery.newest(9)).items())
          .extracting(entry -> entry.transition().kind())
          .containsExactly(Transition.Kind.GAP, Transition.Kind.RESOURCE);
      store.close();
    }
  }

  @Test
  void aRunBeginsThoughTheDiskIsFull() {
    FaultyDisk.FULL.set(true);

    store.startHeartbeat();

    assertThat(store.trouble()).contains("No space left on device");
  }
}
