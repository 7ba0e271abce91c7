package dev.afterack.server.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Keepsake;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Transition;
import dev.afterack.model.Verdict;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.server.Samples;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ThrowingRunnable;

/** Values that the store's tests share. */
final class Examples {
  static final Instant NOW = Instant.parse("2026-03-01T12:00:00.123456Z");
  static final Duration RETENTION = Duration.ofDays(7);
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
  static final Tuning QUICK =
      new Tuning(
          Tuning.DEFAULT.bufferBytes(),
          Duration.ofMillis(20),
          Duration.ofMillis(20),
          100,
          PATIENCE);

  private Examples() {}

  static StoreSettings in(Path directory) {
    return new StoreSettings(directory, null, null, null, RETENTION);
  }

  static Transition change(String name, Instant at) {
    return new Transition(
        at,
        Transition.Kind.RESOURCE,
        new ResourceKey(ResourceType.CLUSTER, name),
        null,
        "pending",
        "effective",
        "in use",
        "7",
        "abc");
  }

  static List<Transition> changes(String... names) {
    return Arrays.stream(names).map(name -> change(name, NOW)).toList();
  }

  static Keepsake noting(String note) {
    return new Keepsake(null, null, null, List.of(), Map.of(), Map.of("note", note));
  }

  /** Has every field set, with the text wherever there is text. */
  static Keepsake full(String text) {
    ResourceKey key = new ResourceKey(ResourceType.SCOPED_ROUTE, text);
    Finding finding =
        new Finding(
            FindingCode.CONFIG_REJECTED,
            Severity.WARNING,
            key,
            List.of(new ResourceKey(ResourceType.LISTENER, text)),
            List.of(ResourceKey.PROXY),
            "message " + text,
            "fix " + text,
            List.of(new Finding.Excerpt("/certs", text, NOW.plusNanos(1))),
            NOW.plusSeconds(2));
    return new Keepsake(
        NOW,
        Verdict.FAILING,
        Sync.NACKED,
        List.of(finding),
        Map.of(key, new Keepsake.Recorded(ResourceState.REJECTED, NOW.plusSeconds(3))),
        Map.of(text, text));
  }

  /** Tells the store that a proxy has just this resource, and returns its contents. */
  static Content hold(
      Store store, String proxy, ResourceKey key, String text, ResourceState state) {
    Content live =
        Content.of(
            Struct.of(
                Map.of(
                    "name", new Value.Text(text), "key", new Value.Redacted(Samples.FINGERPRINT))));
    store.keepLastGood(
        proxy,
        Map.of(
            key,
            new ResourceStatus(
                key, state, true, "", null, null, live, null, NOW, List.of(), List.of())));
    return live;
  }

  static List<String> names(Store store) {
    return store.history(HistoryQuery.newest(HistoryQuery.MAX_LIMIT)).items().stream()
        .map(entry -> entry.transition().resource().name())
        .toList();
  }

  static void written(CompletableFuture<Void> write) {
    assertThat(write).succeedsWithin(PATIENCE);
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).untilAsserted(assertion);
  }
}
