package dev.afterack.controlplane;

import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Merges the streams of each node into one {@link ClientConfig}. */
final class NodeReports {
  private static final Logger logger = Logger.getLogger(ClientStatus.class.getName());
  private static final List<ConfigStatus> BEST_TO_WORST =
      List.of(ConfigStatus.SYNCED, ConfigStatus.STALE, ConfigStatus.NOT_SENT, ConfigStatus.ERROR);

  private record NodeStream(Node node, XdsStream stream) {}

  private record Reported(GenericXdsConfig resource, XdsStream newestStream) {}

  private final OpenStreams streams;
  private final Intent.Source intents;
  private final ContentsPool pool;

  NodeReports(OpenStreams streams, Intent.Source intents, ContentsPool pool) {
    this.streams = streams;
    this.intents = intents;
    this.pool = pool;
  }

  List<ClientConfig> report(Predicate<Node> wanted, boolean withContents) {
    Map<Node, List<NodeStream>> byNode =
        new TreeMap<>(Comparator.comparing(Node::getId).thenComparing(Node::getCluster));
    for (XdsStream stream : streams.newestFirst()) {
      Node node = stream.node;
      if (node != null && wanted.test(node)) {
        byNode.computeIfAbsent(node, key -> new ArrayList<>()).add(new NodeStream(node, stream));
      }
    }
    List<ClientConfig> configs = new ArrayList<>();
    byNode.forEach(
        (node, newestFirst) -> {
          try {
            configs.add(
                ClientConfig.newBuilder()
                    // The list of compiled-in extensions is often larger than all the rest.
                    .setNode(node.toBuilder().clearExtensions())
                    .addAllGenericXdsConfigs(resources(newestFirst, withContents))
                    .build());
          } catch (RuntimeException e) {
            // The user's NodeGroup may refuse one node, which must not hide the others.
            logger.log(Level.FINE, "CSDS leaves out a node whose snapshot cannot be read", e);
          }
        });
    return configs;
  }

  private List<GenericXdsConfig> resources(List<NodeStream> newestFirst, boolean withContents) {
    Map<String, Map<String, Reported>> byType = new TreeMap<>();
    // By type, the newest stream that asks for all that its node wants of that type.
    Map<List<Object>, XdsStream> newestComplete = new HashMap<>();
    for (NodeStream each : newestFirst) {
      XdsStream stream = each.stream();
      for (TypeLedger ledger : stream.ledgers.values()) {
        Subscription subscription = ledger.subscription();
        List<Object> subject = List.of(subscription.typeUrl(), scope(stream));
        XdsStream complete = newestComplete.get(subject);
        if (complete != null && replaces(complete, stream)) {
          continue;
        }
        if (subscription.wildcard() || stream.aggregated()) {
          newestComplete.putIfAbsent(subject, stream);
        }
        Intent intent = intents.find(each.node(), subscription);
        ledger.noteIntent(intent);
        Map<String, Reported> byName =
            byType.computeIfAbsent(subscription.typeUrl(), type -> new TreeMap<>());
        for (GenericXdsConfig resource :
            new TypeReport(ledger.view(), intent, pool, withContents).resources()) {
          byName.merge(resource.getName(), new Reported(resource, stream), NodeReports::choose);
        }
      }
    }
    return byType.values().stream()
        .flatMap(byName -> byName.values().stream())
        .map(Reported::resource)
        .toList();
  }

  private static Reported choose(Reported newer, Reported older) {
    boolean olderIsWorse =
        BEST_TO_WORST.indexOf(older.resource().getConfigStatus())
            > BEST_TO_WORST.indexOf(newer.resource().getConfigStatus());
    return olderIsWorse && !replaces(newer.newestStream(), older.newestStream())
        ? new Reported(older.resource(), newer.newestStream())
        : newer;
  }

  /** A stream that has been silent since a newer one opened is taken for a dead connection. */
  private static boolean replaces(XdsStream newer, XdsStream older) {
    return older.heardAt < newer.openedAt && scope(newer).equals(scope(older));
  }

  /**
   * A gRPC application has a stream for each target, under one node id. Its listeners tell which.
   */
  private static Set<String> scope(XdsStream stream) {
    Node node = stream.node;
    TypeLedger listeners =
        stream.ledgers.get(io.envoyproxy.controlplane.cache.Resources.V3.LISTENER_TYPE_URL);
    return node != null && listeners != null && node.getUserAgentName().startsWith("gRPC")
        ? listeners.subscription().names()
        : Set.of();
  }
}
