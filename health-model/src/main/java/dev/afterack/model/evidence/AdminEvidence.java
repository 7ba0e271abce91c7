package dev.afterack.model.evidence;

import dev.afterack.model.BlindSpot;
import dev.afterack.model.ResourceType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one poll of the admin API found. Parts that were known not to have changed are the very
 * objects of the poll before. A null part could not be read, and {@code gaps} says why.
 *
 * @param readAt when the poll began, on our clock; each poll's is later than the last, unless that
 *     clock is set back
 * @param dumps by type; a type is left out if its dump could not be read. Route tables that are
 *     inline in a listener are no entries. Endpoint sets are those of EDS clusters only, once for
 *     each service name, without host health
 * @param stats those that the poll plan and the rules ask for. They may have been read before or
 *     after the dumps, and are of the same moment but for the {@code unsettled} types
 * @param hosts by the name of each active cluster
 * @param hostsReadAt when the last poll began that read all the hosts, or all that can change with
 *     no signal
 * @param initTargets from {@code /init_dump}: what each init manager, by its name, still waits for
 * @param unsettled the types that Envoy updated while this poll read them, so that their dumps may
 *     be older than the stats
 * @param probes null unless probing is on
 * @param grpc null unless this is a gRPC application, whose cache then fills the dumps and hosts
 * @param clockLead how far Envoy's clock is ahead of ours; zero if that is little or unknown
 */
public record AdminEvidence(
    Instant readAt,
    EnvoyProcess process,
    ServerState state,
    Map<ResourceType, List<Dumped>> dumps,
    List<ListenerError> listenerErrors,
    @Nullable Stats stats,
    @Nullable Map<String, List<Host>> hosts,
    @Nullable Instant hostsReadAt,
    @Nullable List<TlsContext> tlsContexts,
    Map<String, List<String>> initTargets,
    Set<ResourceType> unsettled,
    List<BlindSpot> gaps,
    @Nullable ProbeRound probes,
    @Nullable GrpcClient grpc,
    Duration clockLead) {

  public AdminEvidence {
    // Older snapshots have none.
    clockLead = Objects.requireNonNullElse(clockLead, Duration.ZERO);
  }

  /** With clocks that agree. */
  public AdminEvidence(
      Instant readAt,
      EnvoyProcess process,
      ServerState state,
      Map<ResourceType, List<Dumped>> dumps,
      List<ListenerError> listenerErrors,
      @Nullable Stats stats,
      @Nullable Map<String, List<Host>> hosts,
      @Nullable Instant hostsReadAt,
      @Nullable List<TlsContext> tlsContexts,
      Map<String, List<String>> initTargets,
      Set<ResourceType> unsettled,
      List<BlindSpot> gaps,
      @Nullable ProbeRound probes,
      @Nullable GrpcClient grpc) {
    this(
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
        probes,
        grpc,
        Duration.ZERO);
  }

  /** Without probes. */
  public AdminEvidence(
      Instant readAt,
      EnvoyProcess process,
      ServerState state,
      Map<ResourceType, List<Dumped>> dumps,
      List<ListenerError> listenerErrors,
      @Nullable Stats stats,
      @Nullable Map<String, List<Host>> hosts,
      @Nullable Instant hostsReadAt,
      @Nullable List<TlsContext> tlsContexts,
      Map<String, List<String>> initTargets,
      Set<ResourceType> unsettled,
      List<BlindSpot> gaps) {
    this(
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
        null);
  }

  public AdminEvidence withProbes(@Nullable ProbeRound round) {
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
        round,
        grpc,
        clockLead);
  }

  /** When the process started, on our clock. */
  public Instant processStart() {
    return process.startedAt().minus(clockLead);
  }
}
