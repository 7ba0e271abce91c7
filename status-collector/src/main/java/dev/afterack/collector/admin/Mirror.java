package dev.afterack.collector.admin;

import com.google.common.collect.Lists;
import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.TlsContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one Envoy process. A poll works on a copy, which a failure throws away. */
final class Mirror {
  Identity identity;
  final EnvoyProcess process;
  final StatsQuery statsQuery;
  ServerState state = ServerState.UNKNOWN;
  Map<ResourceType, List<Dumped>> dumps = Map.of();
  ClusterIndex clusters = ClusterIndex.EMPTY;
  List<ListenerError> listenerErrors = List.of();
  Map<String, String> versions = Map.of();
  @Nullable Stats stats;
  @Nullable Map<String, List<Host>> hosts;
  @Nullable Instant hostsReadAt;
  @Nullable List<TlsContext> tlsContexts;
  Map<String, List<String>> initTargets = Map.of();
  List<BlindSpot> gaps = List.of();
  Duration clockLead = Duration.ZERO;

  /** The parts whose changes may move no stat that this Envoy keeps. */
  Set<Part> hidden = Set.of();

  /** Those of them that have no stand-in for their signals either. */
  Set<Part> blind = Set.of();

  /** The size of each part's last whole answer. */
  final Map<Part, Long> sizes = new EnumMap<>(Part.class);

  /** What the next poll has to read, whatever the stats say. */
  Work owed = new Work().add(Part.values());

  /** Null until it is asked for, and again once a dump changes. */
  private @Nullable Subscriptions subscriptions;

  Mirror(Identity identity, EnvoyProcess process, StatsQuery statsQuery) {
    this.statsQuery = statsQuery;
    this.identity = identity;
    this.process = process;
  }

  Mirror copy() {
    Mirror copy = new Mirror(identity, process, statsQuery);
    copy.state = state;
    copy.dumps = dumps;
    copy.clusters = clusters;
    copy.subscriptions = subscriptions;
    copy.listenerErrors = listenerErrors;
    copy.versions = versions;
    copy.stats = stats;
    copy.hosts = hosts;
    copy.hostsReadAt = hostsReadAt;
    copy.tlsContexts = tlsContexts;
    copy.initTargets = initTargets;
    copy.gaps = gaps;
    copy.clockLead = clockLead;
    copy.hidden = hidden;
    copy.blind = blind;
    copy.sizes.putAll(sizes);
    copy.owed = owed;
    return copy;
  }

  List<Dumped> entries(Part part) {
    return dumps.getOrDefault(part.type(), List.of());
  }

  boolean hasDump(Part part) {
    return dumps.containsKey(part.type());
  }

  boolean isWarming(Part part) {
    // Entries are sorted by phase, and those that serve come first.
    return Lists.reverse(entries(part)).stream()
        .takeWhile(entry -> !entry.phase().serves())
        .anyMatch(entry -> entry.phase() == Phase.WARMING);
  }

  Subscriptions subscriptions() {
    if (subscriptions == null) {
      subscriptions = Subscriptions.of(this);
    }
    return subscriptions;
  }

  boolean isStarting() {
    return state == ServerState.PRE_INITIALIZING || state == ServerState.INITIALIZING;
  }

  /**
   * Keeps the objects of whatever has not changed.
   *
   * @param entries in {@link ConfigDump#ORDER}; null if the dump cannot be read
   * @return whether anything changed
   */
  boolean putDump(Part part, @Nullable List<Dumped> entries) {
    if (Objects.equals(entries, dumps.get(part.type()))) {
      return false;
    }
    Map<ResourceType, List<Dumped>> updated = new EnumMap<>(ResourceType.class);
    updated.putAll(dumps);
    if (entries == null) {
      updated.remove(part.type());
    } else {
      updated.put(part.type(), SortedEntries.reusing(entries(part), entries));
    }
    dumps = Collections.unmodifiableMap(updated);
    subscriptions = null;
    if (part == Part.CLUSTERS) {
      clusters = ClusterIndex.of(entries(part));
    }
    return true;
  }

  AdminEvidence evidence(Instant readAt, Set<ResourceType> unsettled) {
    return new AdminEvidence(
        readAt,
        process,
        state,
        dumps,
        listenerErrors,
        stats,
        hosts,
        hostsReadAt,
        tlsContexts,
        initTargets,
        unsettled,
        gaps,
        null,
        null,
        clockLead);
  }
}
