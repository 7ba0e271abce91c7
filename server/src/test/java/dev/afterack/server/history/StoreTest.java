package dev.afterack.server.history;

import static dev.afterack.server.history.Examples.NOW;
import static dev.afterack.server.history.Examples.change;
import static dev.afterack.server.history.Examples.changes;
import static dev.afterack.server.history.Examples.full;
import static dev.afterack.server.history.Examples.names;
import static dev.afterack.server.history.Examples.noting;
import static dev.afterack.server.history.Examples.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StoreTest extends OnAnyDatabase {

  @Test
  void keepsTheLatestKeepsakeAndAllHistoryAcrossARestart() {
    try (Store store = Store.open(settings())) {
      written(store.record("a", "10.0.0.1:9901", noting("old"), changes("one")));
      written(store.record("a", "10.0.0.1:9901", full("new"), changes("two")));
      written(store.record("a", "edge-1", null, List.of()));
      written(store.record("b", "edge-2", noting("gone"), changes("three")));
      store.forget("b");
    }
    try (Store store = Store.open(settings())) {
      assertThat(store.load()).isEqualTo(Map.of("a", new StoredProxy("edge-1", full("new"))));
      assertThat(names(store)).containsExactly("three", "two", "one");
      assertThat(store.trouble()).isNull();
    }
  }

  @Test
  void closingWritesWhatWaitsAndRefusesWhatFollows() {
    Store store = Store.open(settings());
    List<CompletableFuture<Void>> writes =
        IntStream.range(0, 500)
            .parallel()
            .mapToObj(i -> store.record("s" + i, "p" + i, noting("n"), changes("c" + i)))
            .toList();
    store.close();
    store.close();

    assertThat(writes).allSatisfy(write -> assertThat(write).isCompleted());
    assertThat(store.record("late", "late", null, changes("late"))).isCompletedExceptionally();
    try (Store reopened = Store.open(settings())) {
      assertThat(reopened.load()).hasSize(500);
      assertThat(names(reopened)).hasSize(500).doesNotHaveDuplicates();
    }
  }

  @Test
  void anyTextComesBackExactlyAndCanBeSearchedFor() {
    List<String> texts =
        List.of(
            "",
            " ",
            "a\0b",
            "a\u001a0000b",
            "\u001a",
            "half \ud800",
            "half ?",
            "'); DROP TABLE transition; --",
            ":name ? <x> \\ \" %\n",
            "商店 🛒",
            "long".repeat(300_000));
    try (Store store = Store.open(settings())) {
      for (String text : texts) {
        Transition transition =
            new Transition(
                NOW,
                Transition.Kind.FINDING,
                new ResourceKey(ResourceType.SECRET, text),
                FindingCode.SECRET_NOT_LOADED,
                text,
                text,
                text,
                text,
                text);
        written(store.record(text, text, full(text), List.of(transition)));

        assertThat(
                store
                    .history(new HistoryQuery(text, null, text, null, null, null, null, 5, null))
                    .items())
            .containsExactly(
                new HistoryEntry(store.log().origin() + texts.indexOf(text) + 1, text, transition));
      }
      assertThat(store.load())
          .isEqualTo(
              texts.stream().collect(Collectors.toMap(t -> t, t -> new StoredProxy(t, full(t)))));
    }
  }

  @Test
  void eachFilterNarrowsTheHistory() {
    Transition raised =
        new Transition(
            NOW.plusSeconds(10),
            Transition.Kind.FINDING,
            new ResourceKey(ResourceType.SECRET, "shop"),
            FindingCode.SECRET_NOT_LOADED,
            null,
            "error",
            "mismatch",
            null,
            null);
    try (Store store = Store.open(settings())) {
      written(store.record("a", "edge-1", null, List.of(change("shop", NOW), raised)));
      written(store.record("b", "edge-2", null, List.of(change("cart", NOW.plusSeconds(20)))));
      Function<HistoryQuery, List<Long>> ids =
          query ->
              store.history(query).items().stream()
                  .map(entry -> entry.id() - store.log().origin())
                  .toList();

      assertThat(ids.apply(new HistoryQuery("edge-1", null, null, null, null, null, null, 9, null)))
          .containsExactly(2L, 1L);
      assertThat(
              ids.apply(
                  new HistoryQuery(
                      null, ResourceType.CLUSTER, null, null, null, null, null, 9, null)))
          .containsExactly(3L, 1L);
      assertThat(ids.apply(new HistoryQuery(null, null, "cart", null, null, null, null, 9, null)))
          .containsExactly(3L);
      assertThat(
              ids.apply(
                  new HistoryQuery(
                      null, null, null, FindingCode.SECRET_NOT_LOADED, null, null, null, 9, null)))
          .containsExactly(2L);
      assertThat(
              ids.apply(
                  new HistoryQuery(
                      null, null, null, null, Transition.Kind.RESOURCE, null, null, 9, null)))
          .containsExactly(3L, 1L);
      assertThat(
              ids.apply(
                  new HistoryQuery(
                      null, null, null, null, null, raised.at(), NOW.plusSeconds(20), 9, null)))
          .containsExactly(2L);
      assertThat(
              ids.apply(
                  new HistoryQuery(
                      null, null, null, null, null, Instant.MIN, Instant.MAX, 9, null)))
          .hasSize(3);
    }
  }

  @Test
  void pagesNeitherSkipNorRepeatWhileEntriesArrive() {
    try (Store store = Store.open(settings())) {
      written(store.record("a", "edge", null, changes("1", "2", "3", "4")));
      HistoryPage first = store.history(HistoryQuery.newest(2));
      written(store.record("a", "edge", null, changes("5")));
      HistoryPage second =
          store.history(
              new HistoryQuery(null, null, null, null, null, null, null, 2, first.next()));

      long origin = store.log().origin();
      assertThat(first.items()).extracting(entry -> entry.id() - origin).containsExactly(4L, 3L);
      assertThat(first.total()).isEqualTo(4);
      assertThat(second.items()).extracting(entry -> entry.id() - origin).containsExactly(2L, 1L);
      assertThat(second.total()).isEqualTo(5);
      assertThat(second.next()).isNull();
    }
  }

  @Test
  void aBadLimitOrCursorIsNamed() {
    assertThatThrownBy(() -> HistoryQuery.newest(0)).hasMessage("limit: 0 (expected: 1 to 10000)");
    assertThatThrownBy(() -> new HistoryQuery(null, null, null, null, null, null, null, 1, "x"))
        .hasMessageStartingWith("cursor: x (expected");
  }

  @Test
  void anInterruptedReaderHarmsNoOther() {
    try (Store store = Store.open(settings())) {
      written(store.record("a", "edge", null, changes("one")));
    }
    try (Store store = Store.open(settings())) {
      Thread.currentThread().interrupt();
      try {
        assertThat(names(store)).containsExactly("one");
      } finally {
        Thread.interrupted();
      }
      written(store.record("a", "edge", null, changes("two")));
      assertThat(names(store)).containsExactly("two", "one");
    }
  }
}
