package dev.afterack.samples.dashboard;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.afterack.collector.content.JsonTrees;
import dev.afterack.model.Assessment;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Policy;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Synthetic evidence for the real model: listener "web", route table "routes" and some clusters.
 */
final class MadeUpProxy {
  /** So long that evidence stays fresh for a whole run. */
  static final Policy POLICY = new Policy(Duration.ofHours(1), Duration.ofSeconds(30));

  private static final JsonFactory JSON = new JsonFactory();

  private final Instant start = Instant.now().minus(Duration.ofMinutes(20));
  private final Map<ResourceType, List<Dumped>> dumps = new EnumMap<>(ResourceType.class);
  private final Map<String, List<Host>> hosts = new HashMap<>();
  private final List<ListenerError> listenerErrors = new ArrayList<>();
  private final Map<String, Long> stats =
      new HashMap<>(Map.of("control_plane.connected_state", 1L));

  /** Has a route to each of the clusters {@code service-0} and up. */
  MadeUpProxy(int clusters) {
    Arrays.stream(ResourceType.values()).forEach(type -> dumps.put(type, new ArrayList<>()));
    add(
        ResourceType.LISTENER,
        "web",
        """
        {'name': 'web', 'filter_chains': [{'filters': [{'name': 'http', 'typed_config': {
          '@type': 'type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager',
          'stat_prefix': 'web', 'rds': {'route_config_name': 'routes', 'config_source': {'ads': {}}}}}]}]}""");
    var virtualHosts = new ArrayList<String>();
    for (int i = 0; i < clusters; i++) {
      String name = "service-" + i;
      add(
          ResourceType.CLUSTER,
          name,
          """
          {'name': 'NAME', 'type': 'STATIC', 'load_assignment': {'cluster_name': 'NAME', 'endpoints': [{'lb_endpoints': [
            {'endpoint': {'address': {'socket_address': {'address': '127.0.0.1', 'port_value': 80}}}}]}]}}"""
              .replace("NAME", name));
      hosts.put(name, List.of(host("HEALTHY")));
      virtualHosts.add(
          """
          {'name': 'NAME', 'domains': ['NAME.test'], 'routes': [{'match': {'prefix': '/'}, 'route': {'cluster': 'NAME'}}]}"""
              .replace("NAME", name));
    }
    add(ResourceType.ROUTE, "routes", "{'name': 'routes', 'virtual_hosts': " + virtualHosts + "}");
    for (String subscription :
        List.of("listener_manager.lds.", "cluster_manager.cds.", "http.web.rds.routes.")) {
      stats.put(subscription + "update_success", 1L);
      stats.put(subscription + "update_time", start.toEpochMilli());
    }
  }

  /** A route still names it. */
  MadeUpProxy without(String cluster) {
    dumps.get(ResourceType.CLUSTER).removeIf(entry -> entry.name().equals(cluster));
    hosts.remove(cluster);
    return this;
  }

  MadeUpProxy unhealthy(String cluster) {
    hosts.put(cluster, List.of(host("UNHEALTHY")));
    return this;
  }

  MadeUpProxy rejecting(String listener, String details) {
    listenerErrors.add(new ListenerError(listener, details, start.plusSeconds(1), null));
    stats.put("listener_manager.lds.update_rejected", 1L);
    return this;
  }

  /** After reads that are enough to confirm a fault and to outlast the grace period. */
  Assessment assess() {
    Outcome first = read(Memory.EMPTY, start.plusSeconds(2));
    Outcome second = read(first.memory(), start.plusSeconds(60));
    return read(second.memory(), Instant.now()).assessment();
  }

  static Assessment unreachable(String why) {
    Instant now = Instant.now();
    Feed<AdminEvidence> feed =
        Feed.<AdminEvidence>awaited().failed(new PollFailure(PollFailure.Cause.REFUSED, why, now));
    return HealthModel.assess(Memory.EMPTY, Evidence.live(feed, Feed.none()), POLICY, now)
        .assessment();
  }

  private Outcome read(Memory memory, Instant at) {
    Content bootstrap = content("{'dynamic_resources': {'ads_config': {'api_type': 'GRPC'}}}");
    var process =
        new EnvoyProcess("node", "", "1.40.0", start, 2, Duration.ofMinutes(10), 0, bootstrap);
    var evidence =
        new AdminEvidence(
            at,
            process,
            ServerState.LIVE,
            dumps,
            listenerErrors,
            Stats.of(stats, Map.of()),
            hosts,
            at,
            List.of(),
            Map.of(),
            Set.of(),
            List.of());
    return HealthModel.assess(memory, Evidence.live(Feed.of(evidence), Feed.none()), POLICY, at);
  }

  private void add(ResourceType type, String name, String json) {
    dumps.get(type).add(new Dumped(name, Dumped.Phase.ACTIVE, "1", start, content(json)));
  }

  private static Host host(String health) {
    return new Host("127.0.0.1:80", 0, health, Set.of(), 0, 0, 0);
  }

  private static Content content(String singleQuotedJson) {
    try (JsonParser parser = JSON.createParser(singleQuotedJson.replace('\'', '"'))) {
      parser.nextToken();
      return Content.of(JsonTrees.read(parser));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
