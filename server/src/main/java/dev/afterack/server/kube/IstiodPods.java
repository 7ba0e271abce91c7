package dev.afterack.server.kube;

import dev.afterack.collector.kube.Cluster;
import dev.afterack.collector.kube.PodList;
import dev.afterack.collector.kube.PodQuery;
import dev.afterack.collector.kube.Via;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.server.fleet.SourceStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the istiod replicas of every revision, and reaches them by port-forward. */
public final class IstiodPods {
  private static final String SELECTOR = "app=istiod";
  private static final int MONITORING_PORT = 15014;
  private static final String WAYS_OUT =
      " If it runs elsewhere, use --istiod-namespace NAME or --istiod HOST:PORT.";

  /**
   * The replicas as last known.
   *
   * @param status of the search for them
   */
  public record Found(List<AdminAddress> replicas, SourceStatus status) {}

  private IstiodPods() {}

  /** Calls the listener at once, and then from the watch's thread until the pod source closes. */
  public static void watch(
      PodSource pods, String namespace, Duration interval, Consumer<Found> listener) {
    Cluster cluster = pods.cluster();
    listener.accept(new Found(List.of(), status(namespace, null, null)));
    cluster.watch(
        new PodQuery(List.of(namespace), false, SELECTOR, "discovery", MONITORING_PORT),
        interval,
        list -> {
          if (list.current() || list.error() != null) {
            listener.accept(found(cluster, namespace, list));
          }
        });
  }

  private static Found found(Cluster cluster, String namespace, PodList list) {
    // A terminating replica still serves the proxies that have not moved yet.
    List<AdminAddress> replicas =
        list.pods().stream()
            .filter(pod -> pod.running() && pod.port() > 0)
            .map(pod -> cluster.addressOf(pod, Via.PORT_FORWARD))
            .toList();
    String error = list.error();
    if (error == null && replicas.isEmpty()) {
      error = "No running pod in namespace " + namespace + " matches " + SELECTOR + ".";
    }
    return new Found(
        replicas,
        error == null
            ? status(namespace, null, Instant.now())
            : status(namespace, "istiod was not found. " + error + WAYS_OUT, null));
  }

  private static SourceStatus status(
      String namespace, @Nullable String error, @Nullable Instant at) {
    return new SourceStatus(
        SourceStatus.Kind.KUBERNETES, namespace + "/" + SELECTOR, null, error, at);
  }
}
