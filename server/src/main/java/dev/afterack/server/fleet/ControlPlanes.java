package dev.afterack.server.fleet;

import dev.afterack.collector.csds.CsdsSnapshot;
import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.model.evidence.Feed;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Every source of intent: the CSDS services and the istiod replicas. On the fleet's thread. */
final class ControlPlanes {
  private static final int CONFIRMATIONS = 4;

  private final Duration interval;
  private final Pollers pollers;
  private final Journal journal;
  private final FleetView view;
  private final Executor thread;
  private final Runnable onAnswer;
  private final Istiods istiods;
  private final Map<CsdsSource, Source<CsdsSnapshot>> services = new LinkedHashMap<>();

  ControlPlanes(
      Duration interval,
      Pollers pollers,
      Journal journal,
      FleetView view,
      Executor thread,
      Runnable onAnswer) {
    this.interval = interval;
    this.pollers = pollers;
    this.journal = journal;
    this.view = view;
    this.thread = thread;
    this.onAnswer = onAnswer;
    this.istiods = new Istiods(interval, journal, view, thread, onAnswer);
  }

  Istiods istiods() {
    return istiods;
  }

  /** Polls these from now on. One whose settings are unchanged keeps its latest answer. */
  void setServices(List<CsdsSource> wanted) {
    for (CsdsSource csds : List.copyOf(services.keySet())) {
      if (!wanted.contains(csds)) {
        Source<CsdsSnapshot> gone = Objects.requireNonNull(services.remove(csds));
        gone.close();
        view.removeSource(gone.status(null));
      }
    }
    for (CsdsSource csds : wanted) {
      if (!services.containsKey(csds)) {
        watch(csds);
      }
    }
  }

  void forget() {
    services.values().forEach(Source::forget);
    istiods.forget();
  }

  boolean areInUse() {
    return !services.isEmpty() || istiods.isInUse();
  }

  /** Whether some source has yet to end its first poll. */
  boolean areAwaited() {
    return services.values().stream().anyMatch(Source::isAwaited) || istiods.isAwaited();
  }

  Stream<Source<CsdsSnapshot>> sources() {
    return Stream.concat(services.values().stream(), istiods.sources().stream());
  }

  CsdsJoin join() {
    return new CsdsJoin(
        Stream.concat(services.values().stream().map(Source::feed), istiods.feeds().stream())
            .toList(),
        interval);
  }

  private void watch(CsdsSource csds) {
    PollBudget budget = new PollBudget(CONFIRMATIONS, interval);
    Source<CsdsSnapshot> source =
        new Source<>(SourceStatus.Kind.CSDS, csds.name(), CsdsSnapshot::readAt, budget);
    services.put(csds, source);
    view.putSource(source.status(null));
    source.polledBy(pollers.csds(csds, feed -> thread.execute(() -> accept(source, feed))));
  }

  private void accept(Source<CsdsSnapshot> source, Feed<CsdsSnapshot> feed) {
    if (!services.containsValue(source)) {
      return;
    }
    source.accept(feed, null, journal);
    onAnswer.run();
    // After the assessments, so that whoever sees the source answered also sees what it said.
    thread.execute(
        () -> {
          if (services.containsValue(source)) {
            view.putSource(source.status(null));
          }
        });
  }
}
