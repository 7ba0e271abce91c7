package dev.afterack.server.kube;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.afterack.collector.kube.KubeException;
import dev.afterack.collector.kube.Pod;
import dev.afterack.collector.kube.PodList;
import dev.afterack.collector.kube.Via;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.gates.Gate;
import dev.afterack.server.config.Kubernetes;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the condition of the pods that declare Afterack's readiness gate. */
public final class ReadinessGates implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ReadinessGates.class);
  private static final long ROUND_MILLIS = 500;

  /** Time for the watch to show a write, and the pause after a failed one. */
  private static final Duration REPEAT = Duration.ofSeconds(5);

  private static final Duration REWORD = Duration.ofMinutes(1);
  private static final Duration EAGER = Duration.ofMinutes(2);
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);
  private static final int MAX_MESSAGE = 1_000;

  private static final class Entry {
    final Instant seenAt = Instant.now();
    final GatedPod judge = new GatedPod(seenAt);
    GatedPod.@Nullable Ruling written;
    Instant writtenAt = Instant.EPOCH;
    @Nullable String error;
  }

  private final PodSource source;
  private final Gate gate;
  private final FleetView view;
  private final Consumer<Set<String>> pollSoon;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("afterack-readiness").setDaemon(true).build());
  private final Map<String, Entry> entries = new HashMap<>();
  private SourceStatus status =
      new SourceStatus(SourceStatus.Kind.KUBERNETES, Pod.READINESS_GATE, null, null, null);

  /** Starts, if the settings ask for it. */
  public ReadinessGates(PodSource source, FleetView view, Consumer<Set<String>> pollSoon) {
    this.source = source;
    this.view = view;
    this.pollSoon = pollSoon;
    Kubernetes.ReadinessGate wanted = source.settings().readinessGate();
    Duration giveUpAfter = wanted == null ? null : wanted.giveUpAfter();
    gate =
        Gate.named(
            "readiness",
            giveUpAfter == null
                ? Map.of()
                : Map.of("giveUpAfter", List.of(giveUpAfter.toMillis() + "ms")));
    if (wanted != null) {
      var unused =
          thread.scheduleWithFixedDelay(this::round, 0, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void round() {
    try {
      List<PodList> lists = source.lists();
      List<Pod> all = lists.stream().flatMap(list -> list.pods().stream()).toList();
      Neighbours neighbours = new Neighbours(all, this::watched);
      Set<String> gated = new HashSet<>();
      Set<String> waiting = new HashSet<>();
      for (PodList list : lists) {
        for (Pod pod : list.pods()) {
          if (pod.isTarget()
              && pod.condition() != Pod.Condition.NOT_DECLARED
              && view.isOwn(pod.key())) {
            gated.add(pod.key());
            serve(pod, list.current(), neighbours, waiting);
          }
        }
      }
      entries.keySet().retainAll(gated);
      if (!waiting.isEmpty()) {
        pollSoon.accept(waiting);
      }
      report(
          entries.values().stream()
              .map(entry -> entry.error)
              .filter(Objects::nonNull)
              .sorted()
              .findFirst()
              .orElse(null));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      log.error("Failed to update the readiness gates", e);
    }
  }

  private void serve(Pod pod, boolean listIsCurrent, Neighbours neighbours, Set<String> waiting)
      throws InterruptedException {
    Entry entry = entries.computeIfAbsent(pod.key(), unused -> new Entry());
    Watched watched = watched(pod);
    Instant now = Instant.now();
    if (watched == null) {
      return;
    }
    if (pod.condition() != Pod.Condition.TRUE && now.isBefore(entry.seenAt.plus(EAGER))) {
      waiting.add(watched.id());
    }
    if (!listIsCurrent) {
      entry.judge.distrust(now);
      return;
    }
    GatedPod.Ruling ruling;
    if (pod.running() && mayBeAnothers(pod, watched, neighbours)) {
      entry.judge.distrust(now);
      ruling =
          pod.condition() == Pod.Condition.TRUE
              ? null
              : new GatedPod.Ruling(
                  false,
                  "AddressShared",
                  "The Envoy at " + pod.hostAndPort() + " may be another pod's.");
    } else if (Objects.requireNonNull(watched.admin()).awaited()) {
      return;
    } else {
      var look =
          new GatedPod.Look(
              gate.decide(List.of(watched.proxy()), now, null),
              Neighbours.goodReadAt(watched),
              neighbours.siblingReadAt(pod));
      ruling = entry.judge.decide(pod, look, now);
    }
    if (ruling != null && isDue(pod, entry, ruling, now)) {
      write(pod, entry, ruling);
    }
  }

  private @Nullable Watched watched(Pod pod) {
    Watched found = view.findByAnyName(pod.key());
    return found != null && found.admin() != null && found.admin().address().equals(pod.key())
        ? found
        : null;
  }

  private boolean mayBeAnothers(Pod pod, Watched watched, Neighbours neighbours) {
    EnvoyProcess process = watched.assessment().process();
    if (process == null
        || source.settings().chosenPreset().podOfNode().apply(process.nodeId()).isPresent()) {
      return false; // One that names another pod never gets this far.
    }
    if (pod.hostNetwork()) {
      // The first is on our clock, which is likelier than a node's to agree with the API server's.
      Instant startedAt =
          Objects.requireNonNullElse(
              watched.assessment().readiness().liveProcessStart(), process.startedAt());
      return neighbours.sharesAddress(pod) || startedAt.isBefore(pod.createdAt().minus(CLOCK_SKEW));
    }
    return source.settings().chosenVia() == Via.POD_IP && neighbours.sharesAddress(pod);
  }

  private static boolean isDue(Pod pod, Entry entry, GatedPod.Ruling ruling, Instant now) {
    GatedPod.Ruling last = entry.written;
    if (pod.condition() != (ruling.ready() ? Pod.Condition.TRUE : Pod.Condition.FALSE)) {
      return last == null
          || last.ready() != ruling.ready()
          || now.isAfter(entry.writtenAt.plus(REPEAT));
    }
    entry.error = null;
    if (ruling.ready() || last == null || ruling.equals(last)) {
      return false;
    }
    return now.isAfter(
        entry.writtenAt.plus(ruling.reason().equals(last.reason()) ? REWORD : REPEAT));
  }

  private void write(Pod pod, Entry entry, GatedPod.Ruling ruling) throws InterruptedException {
    entry.written = ruling;
    entry.error = null;
    try {
      source
          .cluster()
          .setCondition(
              pod,
              ruling.ready(),
              ruling.reason(),
              Ascii.truncate(ruling.message(), MAX_MESSAGE, "..."));
      log.info(
          "Set the readiness gate of pod {} to {} ({})",
          pod.fullName(),
          ruling.ready(),
          ruling.reason());
    } catch (KubeException e) {
      entry.error = e.isOvertaken() ? null : e.getMessage();
    }
    entry.writtenAt = Instant.now();
  }

  private void report(@Nullable String error) {
    boolean changed = !Objects.equals(error, status.error());
    status =
        new SourceStatus(
            status.kind(),
            status.address(),
            null,
            error,
            error == null ? Instant.now() : status.lastSuccessAt());
    view.putSource(status);
    if (changed && error != null) {
      log.warn("Cannot set a readiness gate: {}", error);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
