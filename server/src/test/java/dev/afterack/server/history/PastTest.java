package dev.afterack.server.history;

import static dev.afterack.model.ResourceState.EFFECTIVE;
import static dev.afterack.model.ResourceState.FAILED;
import static dev.afterack.model.ResourceState.PENDING;
import static dev.afterack.server.history.Examples.NOW;
import static dev.afterack.server.history.Examples.RETENTION;
import static dev.afterack.server.history.Examples.hold;
import static dev.afterack.server.history.Examples.written;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.server.Samples;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class PastTest extends OnAnyDatabase {
  private static final ResourceKey ROUTES = ResourceKey.parse("route/shop");
  private static final ResourceKey HOSTS = ResourceKey.parse("endpoints/shop");

  @Test
  void theTimeThatNoReplicaCoversIsAGapThoughNoneSaidGoodbye() {
    open(NOW).close();
    try (Handle sql = sql()) {
      run(sql, 0, 10, 20);
      run(sql, 15, 40);
      // This one was suspended for a while.
      run(sql, 100, 110, 200, 210);
    }
    try (Store store = open(at(300))) {
      store.startHeartbeat();
      assertThat(store.past().gaps(at(-50), at(300)))
          .containsExactly(
              new Gap(at(-50), NOW, Gap.Reason.UNRECORDED),
              new Gap(at(40), at(100), Gap.Reason.NOT_RUNNING),
              new Gap(at(110), at(200), Gap.Reason.NOT_RUNNING),
              new Gap(at(210), at(300), Gap.Reason.NOT_RUNNING));
    }
    Instant cutoff = at(1_000);
    try (Handle sql = sql()) {
      Heartbeat.expire(sql, cutoff);
      assertThat(rows(sql, "heartbeat")).isOne();
    }
    try (Store store = open(cutoff.plus(RETENTION))) {
      store.startHeartbeat();
      assertThat(store.past().gaps(NOW, at(2_000)))
          .containsExactly(
              new Gap(NOW, cutoff, Gap.Reason.EXPIRED),
              new Gap(cutoff, at(2_000), Gap.Reason.NOT_RUNNING));
    }
  }

  @Test
  void aFirstRunHasNoGapThoughTheClockIsFinerThanTheStore() {
    try (Store store = open(NOW.plusNanos(789))) {
      store.startHeartbeat();
      assertThat(store.past().gaps(NOW, at(1))).isEmpty();
    }
  }

  @Test
  void droppedTransitionsAreAGapFromTheLastThatWasKept() {
    open(NOW).close();
    try (Handle sql = sql()) {
      Batch batch = new Batch();
      var unused = batch.append("edge", List.of(Examples.change("kept", NOW)));
      batch.drop(List.of(Examples.change("lost", at(9))));
      batch.writeTo(sql);
    }
    try (Store store = open(at(20))) {
      assertThat(store.past().gaps(NOW, at(20)))
          .containsExactly(new Gap(NOW, at(9), Gap.Reason.DROPPED));
    }
  }

  @Test
  void lastGoodIsSharedAndRedactedAndSkipsWhatNeverWorked() {
    try (Store store = open(NOW)) {
      for (String proxy : List.of("a", "b")) {
        hold(store, proxy, ROUTES, "good", EFFECTIVE);
        hold(store, proxy, ROUTES, "good", PENDING);
        hold(store, proxy, ROUTES, "crashes", EFFECTIVE);
        hold(store, proxy, ROUTES, "crashes", FAILED);
        hold(store, proxy, ROUTES, "warms", PENDING);
        hold(store, proxy, ROUTES, "present", FAILED);
      }
    }
    try (Store store = open(NOW)) {
      assertThat(store.past().lastGood("b", ROUTES).orElseThrow().json())
          .contains("good", "[redacted]")
          .doesNotContain(Samples.FINGERPRINT);
      assertThat(store.past().lastGood("c", ROUTES)).isEmpty();
    }
    try (Handle sql = sql()) {
      assertThat(rows(sql, "contents")).isOne();
      LastGoodTable.expire(sql, at(-1), 1_000, 10);
      assertThat(rows(sql, "contents")).isOne();
      LastGoodTable.expire(sql, at(-1), 5, 10);
      assertThat(rows(sql, "contents")).isZero();
    }
  }

  @Test
  void lastGoodsWaitWithinABound() {
    open(NOW).close();
    Batch batch = new Batch();
    LastGoodTable.Unsaved good =
        new LastGoodTable.Unsaved(Content.of(Struct.of(Map.of())), null, NOW);
    for (int slot = 0; slot < 100; slot++) {
      batch.keep(Map.of("slot " + slot, good), 1_000);
    }
    try (Handle sql = sql()) {
      batch.writeTo(sql);
      assertThat(rows(sql, "last_good")).isBetween(1, 10);
    }
  }

  @Test
  void neitherQuietNorEndpointChurnIsWritten() {
    try (Store store = open(NOW)) {
      for (int poll = 0; poll < 3; poll++) {
        hold(store, "quiet", ROUTES, "same", EFFECTIVE);
        hold(store, "churning", HOSTS, "set " + poll, EFFECTIVE);
      }
      written(store.record("x", "x", null, List.of()));
      assertThat(store.past().lastGood("churning", HOSTS).orElseThrow().json()).contains("set 1");
    }
    try (Handle sql = sql()) {
      assertThat(rows(sql, "contents") + rows(sql, "last_good")).isZero();
    }
  }

  private static void run(Handle sql, int... beats) {
    Heartbeat replica = new Heartbeat();
    Arrays.stream(beats).forEach(second -> replica.beat(sql, at(second)));
  }

  private static int rows(Handle sql, String table) {
    return sql.createQuery("SELECT COUNT(*) FROM " + table).mapTo(Integer.class).one();
  }

  private static Instant at(int second) {
    return NOW.plusSeconds(second);
  }

  private Store open(Instant now) {
    return Store.open(settings(), Clock.fixed(now, ZoneOffset.UTC));
  }

  private Handle sql() {
    return openSql();
  }
}
