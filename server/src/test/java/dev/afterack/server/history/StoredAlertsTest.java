package dev.afterack.server.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.afterack.alerts.AlertMatcher;
import dev.afterack.alerts.AlertStore;
import dev.afterack.alerts.Silence;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StoredAlertsTest extends OnAnyDatabase {
  private static final String AWKWARD = "nul \0, half a pair " + (char) 0xd800 + ", ' ? :name";
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

  private Store open() {
    return Store.open(settings(Duration.ofDays(1)), Clock.systemUTC(), Examples.QUICK);
  }

  private static AlertStore.OutboxEntry entry(String id, long sequence, String body) {
    return new AlertStore.OutboxEntry(id, sequence, "ops", body);
  }

  @Test
  void aChangeReplacesAndDeletesAndMayBeOfferedTwice() {
    String large = AWKWARD.repeat(50_000);
    try (Store store = open()) {
      store
          .alerts()
          .commit(
              new AlertStore.Change(
                  Map.of("a", "1", "b", "2"),
                  Set.of(),
                  List.of(entry("x", 1, "{}"), entry("y", 2, "{}")),
                  Set.of()));
      var second =
          new AlertStore.Change(
              Map.of("a", large),
              Set.of("b", "absent"),
              List.of(entry("y", 3, AWKWARD)),
              Set.of("x"));
      store.alerts().commit(second);
      store.alerts().commit(second);
      store.alerts().commit(new AlertStore.Change(Map.of(), Set.of(), List.of(), Set.of()));
    }
    try (Store store = open()) {
      assertThat(store.alerts().load())
          .isEqualTo(new AlertStore.Contents(Map.of("a", large), List.of(entry("y", 3, AWKWARD))));
    }
  }

  @Test
  void aChangeThatFailsLeavesNothingBehind() {
    try (Store store = open()) {
      store
          .alerts()
          .commit(new AlertStore.Change(Map.of("a", "old"), Set.of(), List.of(), Set.of()));
      var sameIdTwice =
          new AlertStore.Change(
              Map.of("a", "new"),
              Set.of(),
              List.of(entry("x", 1, ""), entry("x", 2, "")),
              Set.of());
      assertThatThrownBy(() -> store.alerts().commit(sameIdTwice))
          .isInstanceOf(StoreException.class)
          .hasMessageStartingWith("Alerts cannot be written");
      assertThat(store.alerts().load())
          .isEqualTo(new AlertStore.Contents(Map.of("a", "old"), List.of()));
    }
  }

  @Test
  void silencesAreKeptExactlyUntilRetentionPassesTheirEnd() {
    var match =
        new AlertMatcher(
            Set.of(Severity.ERROR, Severity.INFO),
            Set.of("config-stale", "proxies-unknown"),
            "cluster/a,b*",
            Selector.parse("app=shop,zone!=a=b"));
    Instant longAgo = now.minus(Duration.ofDays(3));
    Silence narrow = new Silence("narrow", match, AWKWARD, "me", longAgo, now.plusSeconds(60));
    Silence wide = new Silence("wide", AlertMatcher.ANY, "why", "", now.minusSeconds(9), now);
    try (Store store = open()) {
      List.of(narrow, wide, wide, new Silence("old", AlertMatcher.ANY, "why", "", longAgo, longAgo))
          .forEach(store.alerts()::save);
    }
    try (Store store = open()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(store.alerts().silences().toString())
                      .isEqualTo(List.of(narrow, wide).toString()));
    }
  }
}
