package dev.afterack.server.kube;

import dev.afterack.collector.kube.Pod;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the other pods say about one, at one moment. */
final class Neighbours {
  private final Map<String, Integer> podsByAddress = new HashMap<>();
  private final Map<String, Instant> readAtByWorkload = new HashMap<>();

  /** Terminating pods count too, since their Envoys may still hold a port. */
  Neighbours(List<Pod> pods, Function<Pod, @Nullable Watched> proxyOf) {
    for (Pod pod : pods) {
      podsByAddress.merge(pod.hostAndPort(), 1, Integer::sum);
      Watched watched = proxyOf.apply(pod);
      Instant readAt = watched == null ? null : goodReadAt(watched);
      if (readAt != null) {
        readAtByWorkload.merge(
            workload(pod), readAt, (one, other) -> one.isAfter(other) ? one : other);
      }
    }
  }

  /** Null unless the latest poll succeeded. */
  static @Nullable Instant goodReadAt(Watched watched) {
    SourceStatus admin = watched.admin();
    return admin != null && admin.ok() ? admin.lastSuccessAt() : null;
  }

  boolean sharesAddress(Pod pod) {
    return podsByAddress.getOrDefault(pod.hostAndPort(), 0) > 1;
  }

  /** For a pod whose own latest poll failed. */
  Instant siblingReadAt(Pod pod) {
    return readAtByWorkload.getOrDefault(workload(pod), Instant.MIN);
  }

  private static String workload(Pod pod) {
    return pod.namespace() + "/" + pod.owner();
  }
}
