package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import dev.afterack.server.config.Auth;
import dev.afterack.server.history.HistoryEntry;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.TunedStores;
import dev.afterack.server.http.EventReader.Block;
import dev.afterack.server.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The event stream over a real store. */
class EventsApiTest {
  @TempDir Path directory;
  private Store store;
  private FakeService service;

  @BeforeEach
  void start() {
    serve(TunedStores.sweepingAtOnce(directory));
  }

  @AfterEach
  void stop() {
    service.close();
    store.close();
  }

  @Test
  void itStartsFromNowAndSendsEachEntryOnOneLineUncompressed() throws IOException {
    record("edge", "past");
    try (EventReader reader = new EventReader(service, "", "Accept-Encoding: gzip")) {
      assertThat(reader.headers)
          .contains("text/event-stream", "no-transform")
          .doesNotContain("gzip");
      assertThat(reader.next()).isEqualTo(new Block("ready", store.log().durableId(), "{}", false));

      record("edge", "a\n\nid: 7\r\u00e9");
      HistoryEntry stored = store.history(HistoryQuery.newest(1)).items().get(0);
      assertThat(reader.next())
          .isEqualTo(new Block(null, stored.id(), Json.compact(HistoryApi.entry(stored)), false));
    }
  }

  @Test
  void aReaderThatSawOnlyReadyLosesNothingAcrossARestart() throws IOException {
    long position;
    try (EventReader reader = new EventReader(service, "")) {
      position = reader.next().id();
    }
    record("edge", "one");
    stop();
    start();
    record("edge", "two");

    try (EventReader reader = new EventReader(service, "", "Last-Event-ID: " + position)) {
      assertThat(reader.next().id()).isEqualTo(position);
      Block one = reader.next();
      assertThat(one.data()).contains("\"one\"");
      position = one.id();
    }
    try (EventReader reader = new EventReader(service, "?after=0", "Last-Event-ID: " + position)) {
      reader.next();
      assertThat(reader.next().data()).contains("\"two\"");
    }
  }

  @Test
  void aFilteredReaderGetsItsOwnAndStillAdvances() throws IOException {
    record("other", "wanted");
    record("edge", "wanted");
    record("edge", "unwanted");
    long last = store.log().durableId();
    try (EventReader reader =
        new EventReader(service, "?after=0&proxy=edge&resource=cluster/wanted")) {
      reader.next();
      assertThat(reader.next().id()).isEqualTo(last - 1);
      assertThat(reader.next()).isEqualTo(new Block(null, last, null, false));
    }
    for (String filter : List.of("type=route", "kind=sync", "code=config-stale")) {
      try (EventReader reader = new EventReader(service, "?after=0&" + filter)) {
        reader.next();
        assertThat(reader.next()).as(filter).isEqualTo(new Block(null, last, null, false));
      }
    }
  }

  @Test
  void nothingIsSentBeforeItAndAllBeforeItAreShown() throws IOException {
    long before = store.log().releasedId();
    CompletableFuture<Void> shown = new CompletableFuture<>();
    store.holdUntil(shown);
    record("edge", "held");
    store.holdUntil(CompletableFuture.completedFuture(null));
    record("other", "behind");

    try (EventReader reader = new EventReader(service, "");
        EventReader fromHistory = new EventReader(service, "?after=" + (before + 1))) {
      assertThat(reader.next().id()).isEqualTo(before);
      assertThat(reader.block().comment()).isTrue();
      shown.complete(null);
      assertThat(reader.next().data()).contains("held");
      fromHistory.next();
      assertThat(fromHistory.next().data()).contains("behind");
    }
  }

  @Test
  void expiredEntriesAreAGapWhereverTheyWere() throws IOException {
    long origin = store.log().origin();
    store
        .record(
            "k",
            "edge",
            null,
            List.of(
                change("old", Instant.EPOCH),
                change("kept", Instant.now()),
                change("old", Instant.EPOCH)))
        .join();
    await().until(() -> store.history(HistoryQuery.newest(1)).total() == 1);

    try (EventReader reader = new EventReader(service, "?after=" + origin)) {
      reader.next();
      assertGap(reader.next(), "expired", origin + 1);
      assertThat(reader.next().data()).contains("kept");
      assertGap(reader.next(), "expired", origin + 3);
      record("edge", "new");
      assertThat(reader.next().data()).contains("new");
    }
  }

  @Test
  void anIdFromAnotherStoreIsAGapHoweverManyEntriesThisOneHas() throws IOException {
    record("edge", "lost");
    long foreign = store.log().durableId();
    stop();
    serve(TunedStores.sweepingAtOnce(directory.resolve("fresh")));
    record("edge", "first");
    record("edge", "second");

    try (EventReader reader = new EventReader(service, "?after=" + foreign)) {
      assertThat(reader.next().id()).isEqualTo(foreign);
      assertGap(reader.next(), "other-store", store.log().origin());
      assertThat(reader.next().data()).contains("first");
    }
    long last = store.log().durableId();
    assertThat(last).as("exact as a JavaScript number").isLessThan(1L << 53);
    try (EventReader reader = new EventReader(service, "?after=" + (last + 1))) {
      reader.next();
      assertGap(reader.next(), "other-store", last);
    }
  }

  @Test
  void droppedTransitionsAreAGapForEveryFilter() throws IOException {
    stop();
    serve(TunedStores.withoutBuffer(directory));
    try (EventReader reader = new EventReader(service, "?proxy=other")) {
      long position = reader.next().id();
      assertThat(store.record("k", "edge", null, List.of(change("lost", Instant.now()))))
          .isCompletedExceptionally();
      assertGap(reader.next(), "dropped", position + 1);
    }
  }

  private void serve(Store opened) {
    store = opened;
    service = new FakeService(Auth.UNSET, store.log(), Duration.ofMillis(200));
  }

  private void record(String proxy, String cluster) {
    store.record(proxy, proxy, null, List.of(change(cluster, Instant.now()))).join();
  }

  private static Transition change(String cluster, Instant at) {
    return new Transition(
        at,
        Transition.Kind.RESOURCE,
        new ResourceKey(ResourceType.CLUSTER, cluster),
        null,
        "pending",
        "effective",
        "In use.",
        "7",
        "abc");
  }

  private static void assertGap(Block block, String reason, long id) {
    assertThat(block.event()).isEqualTo("gap");
    assertThat(block.data()).contains("\"reason\":\"" + reason + "\"");
    assertThat(block.id()).isEqualTo(id);
  }
}
