package dev.afterack.collector.kube;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.collector.targets.AdminAddress;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A Kubernetes cluster, as far as Afterack uses it. No Kubernetes library loads before it does. */
public final class Cluster implements AutoCloseable {
  private static final long RETRY_MILLIS = 50;

  private final String ownNamespace;
  private final ByteBudget budget;
  private final ApiServer api;
  private final PortForwards forwards;
  private final List<PodWatch> watches = new CopyOnWriteArrayList<>();

  /**
   * Reads the credentials, and asks the cluster nothing yet.
   *
   * @throws KubeException if they are absent or wrong
   */
  public Cluster(
      Vertx vertx, ClusterAccess access, Map<String, String> environment, int maxForwards) {
    Session session = new Session(vertx, access, environment);
    ownNamespace = session.namespace();
    budget =
        new ByteBudget(
            maxForwards,
            System::nanoTime,
            CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                ::execute);
    api = new ApiServer(session, budget);
    forwards = new PortForwards(vertx, api, maxForwards);
  }

  /** The namespaces that a query covers; empty for all. */
  public List<String> namespacesOf(PodQuery query) {
    return query.allNamespaces() || !query.namespaces().isEmpty()
        ? query.namespaces()
        : List.of(ownNamespace);
  }

  /**
   * Tells the listener of each change in each namespace, and at least twice a minute that there was
   * none. Each namespace has a thread of its own.
   */
  public void watch(PodQuery query, Duration interval, Consumer<PodList> listener) {
    List<PodWatch> added =
        query.allNamespaces()
            ? List.of(new PodWatch(api, query, null, interval, listener))
            : namespacesOf(query).stream()
                .map(name -> new PodWatch(api, query, name, interval, listener))
                .toList();
    watches.addAll(added);
    added.forEach(PodWatch::start);
  }

  /** Where a pod's admin API answers, under the pod's key. gRPC takes no port-forward. */
  public AdminAddress addressOf(Pod pod, Via via) {
    AdminAddress direct = AdminAddress.parse(pod.hostAndPort()).named(pod.key());
    if (pod.grpc()) {
      return direct.asGrpc();
    }
    return via == Via.POD_IP ? direct : direct.through(forwards.to(pod, budget.account()));
  }

  /**
   * Sets the readiness gate's condition, and leaves the other conditions alone.
   *
   * @throws KubeException if that fails, as it does when another pod has taken the name
   */
  public void setCondition(Pod pod, boolean ready, String reason, String message)
      throws InterruptedException {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.putObject("metadata").put("uid", pod.uid());
    ObjectNode condition = patch.putObject("status").putArray("conditions").addObject();
    condition
        .put("type", Pod.READINESS_GATE)
        .put("status", ready ? "True" : "False")
        .put("reason", reason)
        .put("message", message);
    if (pod.condition() != (ready ? Pod.Condition.TRUE : Pod.Condition.FALSE)) {
      condition.put("lastTransitionTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }
    api.patch(
        "/api/v1/namespaces/%s/pods/%s/status".formatted(pod.namespace(), pod.name()),
        patch,
        new ApiServer.Right("patch", "pods/status", pod.namespace()));
  }

  public ByteBudget budget() {
    return budget;
  }

  /** The payload that has gone to or through the API server so far, in both directions. */
  public long bytes() {
    return api.bytes();
  }

  @Override
  public void close() {
    watches.forEach(PodWatch::close);
    watches.forEach(PodWatch::awaitEnd);
    api.close();
  }
}
