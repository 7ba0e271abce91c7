package dev.afterack.server.kube;

import static java.util.function.Predicate.not;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.afterack.collector.kube.Cluster;
import dev.afterack.collector.kube.KubeException;
import dev.afterack.collector.kube.Pod;
import dev.afterack.collector.kube.PodList;
import dev.afterack.collector.kube.PodQuery;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.collector.targets.Target;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Kubernetes;
import dev.afterack.server.fleet.FleetView;
import dev.afterack.server.fleet.Journal;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.metrics.Metrics;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the watched pods into targets, and shows them among the sources. */
public final class PodSource implements AutoCloseable {
  private static final Duration FIRST_LIST = Duration.ofSeconds(5);
  private static final String ALL = "*";

  private final Kubernetes settings;
  private final PodQuery query;
  private final Cluster cluster;
  private final FleetView view;
  private final Journal journal;
  private final List<String> scopes;
  private final Map<String, PodList> lists = new ConcurrentHashMap<>();
  private final AtomicBoolean queued = new AtomicBoolean();
  private final CountDownLatch heard = new CountDownLatch(1);

  // These belong to the fleet's thread.
  private Map<String, Pod> polled = Map.of();
  private Map<String, Target> targets = Map.of();
  private boolean anyMatched;
  private SourceStatus status;

  /**
   * Reads the credentials.
   *
   * @throws BadInputException if they or the settings are wrong
   */
  public PodSource(
      Vertx vertx,
      Kubernetes settings,
      Map<String, String> environment,
      FleetView view,
      Journal journal) {
    this.settings = settings;
    this.query = settings.query();
    this.view = view;
    this.journal = journal;
    try {
      cluster = new Cluster(vertx, settings.access(), environment, settings.chosenMaxForwards());
    } catch (KubeException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
    Long limit = settings.maxBytesPerSecond();
    if (limit != null) {
      IntSupplier replicas = view.replicas();
      cluster.budget().limitTo(() -> (double) limit / replicas.getAsInt());
    }
    scopes = query.allNamespaces() ? List.of(ALL) : cluster.namespacesOf(query);
    status =
        new SourceStatus(
            SourceStatus.Kind.KUBERNETES,
            String.join(",", scopes) + "/" + query.selector(),
            null,
            null,
            null);
    view.putSource(status);
    view.setPodsInDoubt(true);
  }

  /**
   * Starts watching, and waits a moment for the first list.
   *
   * @param onTargets is called on the fleet's thread
   */
  public void start(Duration interval, Executor fleetThread, Consumer<List<Target>> onTargets) {
    cluster.watch(
        query,
        interval,
        list -> {
          lists.put(Objects.requireNonNullElse(list.namespace(), ALL), list);
          // A burst of changes becomes one update.
          if (!queued.getAndSet(true)) {
            fleetThread.execute(() -> update(onTargets));
          }
        });
    var unused = Uninterruptibles.awaitUninterruptibly(heard, FIRST_LIST);
  }

  /**
   * Keeps from a pod's listener what another pod's Envoy answered, as happens when an address is
   * reused before the watch has told of it. Call it on the fleet's thread.
   */
  public Consumer<Feed<AdminEvidence>> screened(
      AdminAddress address, Consumer<Feed<AdminEvidence>> listener) {
    Pod pod = polled.get(address.toString());
    return pod == null
        ? listener
        : new OwnEvidence(
            pod.fullName(),
            settings.chosenPreset().podOfNode(),
            pod.grpc() ? listener : PresetAdvice.adding(settings.chosenPreset(), listener));
  }

  /** Adds the metrics of the API server's budget. */
  public void measure(Metrics metrics, Duration interval) {
    metrics.counter(
        "afterack_kubernetes_bytes",
        "Payload to and through the Kubernetes API server.",
        cluster::bytes);
    metrics.gauge(
        "afterack_kubernetes_poll_delay_seconds",
        "The longest that a poll now waits for the Kubernetes API server's budget.",
        () -> (double) cluster.budget().longestWait().toMillis() / 1e3);
    metrics.gauge(
        "afterack_kubernetes_polls_overdue",
        "Polls that have waited for the Kubernetes API server's budget for over an interval.",
        () -> (double) cluster.budget().waitingLongerThan(interval));
  }

  Cluster cluster() {
    return cluster;
  }

  Kubernetes settings() {
    return settings;
  }

  List<PodList> lists() {
    return List.copyOf(lists.values());
  }

  private void update(Consumer<List<Target>> onTargets) {
    queued.set(false);
    List<PodList> known = lists();
    boolean allHeard = known.size() == scopes.size();
    boolean current = allHeard && known.stream().allMatch(PodList::current);
    if (!current) {
      view.setPodsInDoubt(true);
    }
    List<Pod> pods = known.stream().flatMap(list -> list.pods().stream()).toList();
    retarget(pods, onTargets);
    // Only now, when the view holds every pod, may gates trust it.
    view.setPodsInDoubt(!current);
    report(
        known.stream()
            .map(PodList::error)
            .filter(Objects::nonNull)
            .sorted()
            .findFirst()
            .or(() -> current ? complaintAbout(pods) : Optional.empty())
            .orElse(null),
        current);
    if (allHeard) {
      heard.countDown();
    }
  }

  private void retarget(List<Pod> pods, Consumer<List<Target>> onTargets) {
    Map<String, Pod> wanted = new LinkedHashMap<>();
    pods.stream().filter(Pod::isTarget).forEach(pod -> wanted.put(pod.key(), pod));
    Map<String, Target> next = new LinkedHashMap<>();
    wanted.forEach(
        (key, pod) -> {
          Target old = targets.get(key);
          next.put(
              key,
              new Target(
                  old != null ? old.address() : cluster.addressOf(pod, settings.chosenVia()),
                  pod.labels()));
        });
    polled = wanted;
    anyMatched |= !wanted.isEmpty();
    if (!next.equals(targets)) {
      onTargets.accept(List.copyOf(next.values()));
      targets = next;
    }
  }

  /** No match at all is most likely a typo. A workload that scales to zero later is no fault. */
  private Optional<String> complaintAbout(List<Pod> pods) {
    Optional<String> badPort =
        pods.stream()
            .filter(pod -> pod.port() == 0 && !pod.terminating())
            .findFirst()
            .map(
                pod ->
                    "Pod "
                        + pod.fullName()
                        + " is left out: its annotation "
                        + pod.portAnnotation()
                        + " is no port from 1 to 65535.");
    if (badPort.isPresent() || anyMatched) {
      return badPort;
    }
    return Optional.of(
        "No running pod in "
            + (query.allNamespaces() ? "any namespace" : "namespace " + String.join(" or ", scopes))
            + Stream.of(
                    query.selector().isEmpty() ? "" : " matches " + query.selector(),
                    query.container() == null ? "" : " has a container " + query.container())
                .filter(not(String::isEmpty))
                .collect(Collectors.joining(" and"))
            + ".");
  }

  private void report(@Nullable String error, boolean current) {
    if (error == null && !current) {
      return;
    }
    boolean changed = !Objects.equals(error, status.error());
    status =
        new SourceStatus(
            status.kind(),
            status.address(),
            null,
            error,
            current ? Instant.now() : status.lastSuccessAt());
    view.putSource(status);
    journal.polled(status);
    if (changed) {
      journal.sourceChanged(status);
    }
  }

  @Override
  public void close() {
    cluster.close();
  }
}
