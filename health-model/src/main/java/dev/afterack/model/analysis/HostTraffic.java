package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.check.Scene;
import dev.afterack.model.check.Trouble;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Host;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One host's counters and how far they rose since the poll before. No stats matcher hides them. */
public record HostTraffic(
    Host host, long connectFailures, long connections, long successes, long errors, long active) {
  private static final Duration DEFAULT_CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final int MAX_EXCERPT_HOSTS = 20;

  /** For each of a cluster's own hosts. Nothing has risen at the first poll. */
  public static List<HostTraffic> of(Scene scene, ResourceKey cluster) {
    AdminEvidence earlier = scene.earlier();
    List<Host> hosts = Upstreams.hosts(scene.admin(), cluster);
    List<Host> before =
        earlier == null || earlier.hosts() == null ? hosts : Upstreams.hosts(earlier, cluster);
    // A static cluster may list one address twice, so each earlier host is matched once.
    Map<String, List<Host>> unmatched = new HashMap<>();
    before.forEach(
        host -> unmatched.computeIfAbsent(host.address(), address -> new ArrayList<>(1)).add(host));
    List<HostTraffic> traffic = new ArrayList<>(hosts.size());
    for (Host host : hosts) {
      List<Host> namesakes = unmatched.get(host.address());
      traffic.add(
          since(namesakes == null || namesakes.isEmpty() ? null : namesakes.remove(0), host));
    }
    return traffic;
  }

  private static HostTraffic since(@Nullable Host before, Host now) {
    // An update of the cluster makes its hosts anew, and their counters start again.
    if (before == null
        || now.connections() < before.connections()
        || now.connectFailures() < before.connectFailures()
        || now.successes() < before.successes()
        || now.errors() < before.errors()) {
      return new HostTraffic(
          now,
          now.connectFailures(),
          now.connections(),
          now.successes(),
          now.errors(),
          now.active());
    }
    return new HostTraffic(
        now,
        now.connectFailures() - before.connectFailures(),
        now.connections() - before.connections(),
        now.successes() - before.successes(),
        now.errors() - before.errors(),
        now.active() - before.active());
  }

  public static boolean anyFailedToConnect(List<Host> hosts) {
    for (Host host : hosts) {
      if (host.connectFailures() > 0) {
        return true;
      }
    }
    return false;
  }

  /** The hosts to which connections fail. Ask at every assessment, for as long as it matters. */
  public static List<Host> unreachable(Scene scene, ResourceKey cluster) {
    if (!anyFailedToConnect(Upstreams.hosts(scene.admin(), cluster))) {
      return List.of();
    }
    Content content = scene.graph().content(cluster);
    Duration timeout =
        (content == null ? Value.ABSENT : content.tree().get("connect_timeout"))
            .durationOr(DEFAULT_CONNECT_TIMEOUT);
    return of(scene, cluster).stream()
        .filter(
            traffic ->
                traffic.host.connectFailures() > 0
                    && traffic.cannotConnect(scene, cluster, timeout))
        .map(HostTraffic::host)
        .toList();
  }

  /**
   * TCP proxying counts no successes, and a connection is counted when it is tried. So one proves
   * the host alive only once it is in use, or the connect timeout has passed without a failure.
   */
  private boolean cannotConnect(Scene scene, ResourceKey cluster, Duration timeout) {
    String name = "connect/" + cluster.name() + "/" + host.address();
    if (connectFailures > 0) {
      return Trouble.lasts(
          scene, name, connectFailures, successes + Math.max(0, connections - connectFailures));
    }
    Instant readAt =
        Objects.requireNonNullElse(scene.admin().hostsReadAt(), scene.admin().readAt());
    String noted = scene.notes().get(name);
    Instant triedAt =
        noted != null ? Instant.parse(noted) : connections > 0 ? scene.admin().readAt() : null;
    boolean connected = triedAt != null && readAt.isAfter(triedAt.plus(timeout));
    if (triedAt != null && !connected) {
      scene.notes().pass(name, triedAt.toString());
    }
    return Trouble.lasts(scene, name, 0, successes + ((connected || active > 0) ? 1 : 0));
  }

  /** The hosts as a finding's evidence. */
  public static String excerpt(List<Host> hosts) {
    return hosts.stream()
        .limit(MAX_EXCERPT_HOSTS)
        .map(
            host ->
                "%s: %s %s, cx_connect_fail %d, rq_success %d, rq_error %d, rq_active %d"
                    .formatted(
                        host.address(),
                        host.edsHealth(),
                        new TreeSet<>(host.flags()),
                        host.connectFailures(),
                        host.successes(),
                        host.errors(),
                        host.active()))
        .collect(Collectors.joining("\n"));
  }
}
