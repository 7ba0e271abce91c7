package dev.afterack.collector.grpc;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.content.Redaction;
import dev.afterack.collector.csds.CsdsAnswers;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.GrpcClient;
import dev.afterack.model.evidence.GrpcClient.Status;
import dev.afterack.model.evidence.GrpcClient.Subscription;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ServerState;
import io.envoyproxy.envoy.admin.v3.ClientResourceStatus;
import io.envoyproxy.envoy.admin.v3.UpdateFailureState;
import io.envoyproxy.envoy.config.core.v3.Node;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one application's CSDS answers into evidence. For one thread at a time. */
final class GrpcAnswers {
  // These statuses are newer than the API that Afterack is built with.
  private static final int RECEIVED_ERROR = 5;
  private static final int TIMEOUT = 6;

  private static final List<BlindSpot> GAPS =
      List.of(
          new BlindSpot(
              "connections",
              "A gRPC application's CSDS shows its config, and not its connections, certificates or failing RPCs.",
              "Watch the application's own gRPC metrics for those."));

  private record Slot(ResourceKey key, String scope) {}

  private final CsdsAnswers payloads;
  private Node node = Node.getDefaultInstance();
  private Map<Slot, Dumped> before = Map.of();
  private boolean rewired;

  GrpcAnswers(Contents contents) {
    this.payloads = new CsdsAnswers(contents);
  }

  /** Whether the last answer changed something from which the application derives subscriptions. */
  boolean wasRewired() {
    return rewired;
  }

  /** Throws {@link IllegalArgumentException} if the answer is a control plane's. */
  AdminEvidence read(ClientStatusResponse answer, Instant readAt) {
    requireOneClient(answer);
    List<Subscription> subscriptions = new ArrayList<>();
    Map<Slot, Dumped> held = new HashMap<>();
    Map<String, List<Host>> assigned = new HashMap<>();
    for (ClientConfig config : answer.getConfigList()) {
      // An application whose channels are idle lists no node, and is still the same one.
      node = config.getNode();
      for (GenericXdsConfig entry : CsdsAnswers.entries(config)) {
        ResourceType type = CsdsAnswers.typeOf(entry);
        String name = type == null ? "" : payloads.nameOf(entry, type);
        if (type == null || name.isEmpty()) {
          continue;
        }
        Slot slot = new Slot(new ResourceKey(type, name), config.getClientScope());
        Dumped dumped = dumped(slot, entry);
        if (dumped != null) {
          held.put(slot, dumped);
          if (type == ResourceType.ENDPOINTS) {
            assigned.merge(name, GrpcHosts.of(entry.getXdsConfig()), GrpcHosts::worse);
          }
        }
        subscriptions.add(subscription(slot, entry, dumped));
      }
    }
    payloads.endAnswer();
    rewired =
        held.entrySet().stream()
            .anyMatch(
                one ->
                    one.getKey().key().type() != ResourceType.ENDPOINTS
                        && unchanged(one.getKey(), one.getValue().content()) == null);
    before = held.isEmpty() ? before : held;
    subscriptions.sort(Comparator.comparing(Subscription::key).thenComparing(Subscription::scope));
    return evidence(subscriptions, assigned, readAt);
  }

  private static void requireOneClient(ClientStatusResponse answer) {
    boolean speaksOfOthers =
        answer.getConfigList().stream().map(config -> config.getNode().getId()).distinct().count()
                > 1
            || answer.getConfigList().stream()
                .flatMap(config -> CsdsAnswers.entries(config).stream())
                .anyMatch(entry -> entry.getConfigStatus() != ConfigStatus.UNKNOWN);
    if (speaksOfOthers) {
      throw new IllegalArgumentException(
          "answers as a control plane (expected: a gRPC application; give a control plane with --csds)");
    }
  }

  /**
   * gRPC dates every delivery, also of the same contents, so only a change that was seen has a
   * time.
   */
  private @Nullable Dumped dumped(Slot slot, GenericXdsConfig entry) {
    Content content = payloads.content(entry.getXdsConfig());
    if (content == null) {
      return null;
    }
    Dumped same = unchanged(slot, content);
    Instant changedAt =
        same != null
            ? same.updatedAt()
            : before.isEmpty() ? null : CsdsAnswers.instant(entry.getLastUpdated());
    return new Dumped(
        slot.key().name(), Dumped.Phase.ACTIVE, entry.getVersionInfo(), changedAt, content);
  }

  private @Nullable Dumped unchanged(Slot slot, Content content) {
    Dumped earlier = before.get(slot);
    return earlier != null && earlier.content().equals(content) ? earlier : null;
  }

  private static Subscription subscription(
      Slot slot, GenericXdsConfig entry, @Nullable Dumped held) {
    Status status =
        switch (entry.getClientStatusValue()) {
          case ClientResourceStatus.ACKED_VALUE -> Status.ACKED;
          case ClientResourceStatus.NACKED_VALUE -> Status.NACKED;
          case ClientResourceStatus.DOES_NOT_EXIST_VALUE -> Status.DOES_NOT_EXIST;
          case RECEIVED_ERROR -> Status.RECEIVED_ERROR;
          case TIMEOUT -> Status.TIMEOUT;
          default -> Status.REQUESTED;
        };
    if (status == Status.ACKED && held == null) {
      throw new IllegalArgumentException(
          "lists an ACKed resource without readable contents (expected: a gRPC application's own CSDS)");
    }
    UpdateFailureState failure = entry.getErrorState();
    return new Subscription(
        slot.key(),
        slot.scope(),
        status,
        held,
        failure.getVersionInfo(),
        Redaction.ofText(failure.getDetails()));
  }

  private AdminEvidence evidence(
      List<Subscription> subscriptions, Map<String, List<Host>> assigned, Instant readAt) {
    Map<ResourceType, List<Dumped>> dumps = new EnumMap<>(ResourceType.class);
    for (ResourceType type : EnumSet.complementOf(EnumSet.of(ResourceType.PROXY))) {
      dumps.put(
          type,
          subscriptions.stream()
              .filter(one -> one.key().type() == type)
              .flatMap(one -> Stream.ofNullable(one.held()))
              .distinct()
              .toList());
    }
    String library = (node.getUserAgentName() + " " + node.getUserAgentVersion()).strip();
    // CSDS has no start time.
    EnvoyProcess process =
        new EnvoyProcess(
            node.getId(),
            node.getCluster(),
            "",
            Instant.EPOCH,
            0,
            null,
            0,
            null,
            library.isEmpty() ? "gRPC" : library);
    return new AdminEvidence(
        readAt,
        process,
        ServerState.LIVE,
        dumps,
        List.of(),
        null,
        GrpcHosts.byCluster(dumps.getOrDefault(ResourceType.CLUSTER, List.of()), assigned),
        readAt,
        List.of(),
        Map.of(),
        Set.of(),
        GAPS,
        null,
        new GrpcClient(library, List.copyOf(subscriptions)));
  }
}
