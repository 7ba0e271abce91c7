package dev.afterack.server.cli;

import dev.afterack.model.Durations;
import dev.afterack.model.Policy;
import dev.afterack.model.evidence.Intent;
import dev.afterack.server.Runtimes;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Sources;
import dev.afterack.server.fleet.Fleet;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Journal;
import dev.afterack.server.fleet.SourceStatus;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/** Runs a fleet for as long as it takes to have a confirmed assessment of each proxy. */
final class LiveCheck {
  /** An early poll can be refused, so this leaves room for a regular one. */
  private static final Duration PATIENCE = Settings.DEFAULT_POLICY.interval().plusSeconds(5);

  private static final Duration CONTENTS_PATIENCE = Duration.ofSeconds(10);
  private static final long PAUSE_MILLIS = 25;
  private static final long WATCH_MILLIS = 1_000;

  private LiveCheck() {}

  static CheckResult run(Sources sources, Policy policy, Journal journal)
      throws InterruptedException {
    Vertx vertx = Runtimes.vertx();
    FleetView view = new FleetView();
    try (Fleet fleet = Fleet.start(vertx, sources, policy, journal, view)) {
      whileShrinking(() -> unreadCount(view));
      awaitQueuedContents(view);
      SecondLooks rounds = sources.probe() ? SecondLooks.forProbes() : SecondLooks.forCounters();
      if (!rounds.wantedAmong(view.all()).isEmpty()) {
        Thread.sleep(WATCH_MILLIS);
        whileShrinking(() -> lookAgain(fleet, rounds.wantedAmong(view.all())));
      }
      SecondLooks looks = new SecondLooks();
      whileShrinking(() -> lookAgain(fleet, looks.wantedAmong(view.all())));
      return new CheckResult(view.all(), unread(view));
    } finally {
      vertx.close().await();
    }
  }

  /** Waits until nothing is left, or no progress is made, so that a large fleet gets its time. */
  private static void whileShrinking(LongSupplier left) throws InterruptedException {
    long least = Long.MAX_VALUE;
    long progressAt = System.nanoTime();
    while (least > 0 && System.nanoTime() - progressAt < PATIENCE.toNanos()) {
      Thread.sleep(PAUSE_MILLIS);
      long count = left.getAsLong();
      if (count < least) {
        least = count;
        progressAt = System.nanoTime();
      }
    }
  }

  /** istiod gives contents within a budget, so a large fleet gets only those of its suspects. */
  private static void awaitQueuedContents(FleetView view) throws InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < CONTENTS_PATIENCE.toNanos()
        && view.proxies().stream()
            .flatMap(proxy -> proxy.assessment().visibility().stream())
            .anyMatch(spot -> spot.evidence().equals(Intent.Withheld.QUEUED))) {
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private static long unreadCount(FleetView view) {
    return view.sources().stream().filter(SourceStatus::awaited).count()
        + (view.isJoining() ? 1 : 0);
  }

  private static long lookAgain(Fleet fleet, Set<String> unconfirmed) {
    if (!unconfirmed.isEmpty()) {
      fleet.pollSoon(unconfirmed);
    }
    return unconfirmed.size();
  }

  private static List<String> unread(FleetView view) {
    List<String> failed =
        view.sources().stream()
            .filter(source -> source.kind() != SourceStatus.Kind.ADMIN && !source.ok())
            .map(
                source ->
                    source.error() != null
                        ? source.error()
                        : source.address() + " gave no answer in " + Durations.format(PATIENCE))
            .toList();
    return failed.isEmpty() && view.arePodsInDoubt()
        ? List.of("The list of pods is not up to date.")
        : failed;
  }
}
