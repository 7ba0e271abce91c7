package dev.afterack.collector.admin;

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
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one Envoy process. A poll works on a copy, which a failure throws away. */
final class Mirror {
  Identity identity;
  EnvoyProcess process;
  ServerState state = ServerState.UNKNOWN;
  Map<ResourceType, List<Dumped>> dumps = Map.of();
  List<ListenerError> listenerErrors = List.of();
  Map<String, String> versions = Map.of();
  @Nullable Stats stats;
  @Nullable Map<String, List<Host>> hosts;
  @Nullable Instant hostsReadAt;
  @Nullable List<TlsContext> tlsContexts;
  Map<String, List<String>> initTargets = Map.of();
  List<BlindSpot> gaps = List.of();

  /** The parts whose changes may move no stat that this Envoy keeps. */
  Set<Part> hidden = Set.of();

  /** Those of them that have no stand-in for their signals either. */
  Set<Part> blind = Set.of();

  /** The size of each part's last whole answer. */
  final Map<Part, Long> sizes = new EnumMap<>(Part.class);

  /** What the next poll has to read, whatever the stats say. */
  Work owed = new Work().add(Part.values());

  Mirror(Identity identity, EnvoyProcess process) {
    this.identity = identity;
    this.process = process;
  }

  Mirror copy() {
    Mirror copy = new Mirror(identity, process);
    copy.state = state;
    copy.dumps = dumps;
    copy.listenerErrors = listenerErrors;
    copy.versions = versions;
    copy.stats = stats;
    copy.hosts = hosts;
    copy.hostsReadAt = hostsReadAt;
    copy.tlsContexts = tlsContexts;
    copy.initTargets = initTargets;
    copy.gaps = gaps;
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
    return entries(part).stream().anyMatch(entry -> entry.phase() == Phase.WARMING);
  }

  boolean isStarting() {
    return state == ServerState.PRE_INITIALIZING || state == ServerState.INITIALIZING;
  }

  /**
   * Keeps the objects of whatever has not changed.
   *
   * @param entries null if the dump cannot be read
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
      Map<Dumped, Dumped> known = new HashMap<>();
      entries(part).forEach(entry -> known.put(entry, entry));
      updated.put(part.type(), entries.stream().map(e -> known.getOrDefault(e, e)).toList());
    }
    dumps = Collections.unmodifiableMap(updated);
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
        gaps);
  }
}
