package dev.afterack.samples.bench;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Transition;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.Store;
import dev.afterack.server.history.StoreSettings;
import dev.afterack.server.timeline.Series;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The H2 store in this process, with a history of one transition a second. */
final class HistoryGrowth {
  private static final int PROXIES = 100;
  private static final int CLUSTERS = 10;
  private static final int READERS = 10;

  record Costs(Cost writing, Cost reading) {}

  private HistoryGrowth() {}

  static Costs of(TestBed bed, int transitions) {
    Usage self = new Usage(ProcessHandle.current().pid());
    Path data = bed.directory().resolve("history-" + transitions);
    Instant now = Instant.now();
    try (Store store = Store.open(new StoreSettings(data, null, null, null, Duration.ofDays(30)))) {
      long empty = Cost.liveHeap(bed, self.pid());
      Duration start = self.cpu();
      write(store, now.minusSeconds(transitions), transitions);
      Cost writing = new Cost(self.cpu().minus(start), Cost.liveHeap(bed, self.pid()) - empty);
      start = self.cpu();
      IntStream.range(0, READERS).forEach(reader -> read(store, reader, now));
      return new Costs(
          writing, new Cost(self.cpu().minus(start), Cost.liveHeap(bed, self.pid()) - empty));
    }
  }

  /** In pushes, each of which changes every cluster of every proxy. */
  private static void write(Store store, Instant from, int transitions) {
    for (int done = 0; done < transitions; done += PROXIES * CLUSTERS) {
      List<CompletableFuture<Void>> push = new ArrayList<>();
      for (int proxy = 0; proxy < PROXIES; proxy++) {
        Instant at = from.plusSeconds(done + (long) proxy * CLUSTERS);
        List<Transition> changes =
            IntStream.range(0, CLUSTERS).mapToObj(number -> change(at, cluster(number))).toList();
        push.add(store.record("proxy-" + proxy, "proxy-" + proxy, null, changes));
      }
      push.forEach(CompletableFuture::join);
    }
  }

  private static Transition change(Instant at, ResourceKey key) {
    return new Transition(
        at,
        Transition.Kind.RESOURCE,
        key,
        null,
        "pending",
        "effective",
        "It is active.",
        Long.toString(at.getEpochSecond()),
        "0123456789abcdef0123456789abcdef");
  }

  /** What the dashboard asks. Each reader's questions differ, since H2 remembers answers. */
  private static void read(Store store, int reader, Instant now) {
    Instant since = now.minus(Duration.ofHours(1)).minusSeconds(reader);
    ResourceKey key = cluster(reader % CLUSTERS);
    store.history(HistoryQuery.newest(100 + reader));
    store.history(query("proxy-" + reader, null, null));
    store.history(query(null, key, null));
    store.past().changes(query(null, null, since));
    Series.of(store.past(), List.of(), new Series.Subject(null, key, true), since, now);
  }

  @SuppressWarnings("NullAway") // It misses the @Nullable on the nested type of the kind.
  private static HistoryQuery query(
      @Nullable String proxy, @Nullable ResourceKey key, @Nullable Instant since) {
    return key == null
        ? new HistoryQuery(proxy, null, null, null, null, since, null, 100, null)
        : new HistoryQuery(proxy, key.type(), key.name(), null, null, since, null, 100, null);
  }

  private static ResourceKey cluster(int number) {
    return new ResourceKey(ResourceType.CLUSTER, "service-" + number);
  }
}
