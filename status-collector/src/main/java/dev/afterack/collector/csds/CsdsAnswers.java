package dev.afterack.collector.csds;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.hash.HashCode;
import com.google.protobuf.Any;
import com.google.protobuf.StringValue;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.content.Redaction;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intended.Delivery;
import dev.afterack.model.evidence.Intent;
import io.envoyproxy.envoy.admin.v3.UpdateFailureState;
import io.envoyproxy.envoy.service.discovery.v3.Resource;
import io.envoyproxy.envoy.service.status.v3.ClientConfig;
import io.envoyproxy.envoy.service.status.v3.ClientConfig.GenericXdsConfig;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.envoyproxy.envoy.service.status.v3.ConfigStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one source's CSDS answers into redacted snapshots, however they arrived. It remembers the
 * last answer so as to convert only what is new, and is for one thread at a time.
 */
public final class CsdsAnswers {
  private static final String WRAPPER = "envoy.service.discovery.v3.Resource";
  private static final Map<String, ResourceType> TYPES =
      Map.of(
          "envoy.config.listener.v3.Listener", ResourceType.LISTENER,
          "envoy.config.route.v3.RouteConfiguration", ResourceType.ROUTE,
          "envoy.config.cluster.v3.Cluster", ResourceType.CLUSTER,
          "envoy.config.endpoint.v3.ClusterLoadAssignment", ResourceType.ENDPOINTS,
          "envoy.extensions.transport_sockets.tls.v3.Secret", ResourceType.SECRET,
          "envoy.config.core.v3.TypedExtensionConfig", ResourceType.EXTENSION,
          "envoy.config.route.v3.ScopedRouteConfiguration", ResourceType.SCOPED_ROUTE,
          "envoy.config.route.v3.VirtualHost", ResourceType.VIRTUAL_HOST,
          "envoy.service.runtime.v3.Runtime", ResourceType.RUNTIME);

  private final Contents contents;
  private final Memo<Any, Optional<Content>> payloads = new Memo<>(this::admit);
  private final Memo<StringValue, String> errors =
      new Memo<>(text -> Redaction.ofText(text.getValue()));
  private final Interner<ResourceKey> keys = Interners.newWeakInterner();
  private final Interner<String> versions = Interners.newWeakInterner();
  private Map<String, Intent> previous = Map.of();

  public CsdsAnswers(Contents contents) {
    this.contents = contents;
  }

  /** Leaves out nodes without an id and types that are not Envoy's. */
  public CsdsSnapshot read(ClientStatusResponse answer, Instant readAt) {
    Map<String, List<ClientConfig>> configsByNode = new HashMap<>();
    for (ClientConfig config : answer.getConfigList()) {
      configsByNode.computeIfAbsent(config.getNode().getId(), id -> new ArrayList<>()).add(config);
    }
    configsByNode.remove("");
    Map<String, Intent> nodes = new HashMap<>();
    try {
      admitWhatIsReferredTo(answer);
      configsByNode.forEach((id, configs) -> nodes.put(id, intent(id, configs, readAt)));
    } finally {
      endAnswer();
    }
    previous = nodes;
    return new CsdsSnapshot(readAt, nodes);
  }

  /** Forgets the contents that were not asked for since the last call. */
  public void endAnswer() {
    payloads.endAnswer();
    errors.endAnswer();
  }

  Set<HashCode> known() {
    return payloads.known();
  }

  /** An abridged answer spells new contents out once, which may be in any entry. */
  private void admitWhatIsReferredTo(ClientStatusResponse answer) {
    Supplier<Stream<Any>> all =
        () ->
            answer.getConfigList().stream()
                .flatMap(config -> config.getGenericXdsConfigsList().stream())
                .map(GenericXdsConfig::getXdsConfig);
    if (all.get().anyMatch(payload -> KnownContents.hashIn(payload) != null)) {
      all.get().forEachOrdered(this::content);
    }
  }

  /** A node may be listed several times, for each stream or channel; the worst status counts. */
  private Intent intent(String id, List<ClientConfig> configs, Instant readAt) {
    Map<ResourceKey, Intended> resources = new HashMap<>();
    Map<ResourceType, Intended> types = new HashMap<>();
    for (ClientConfig config : configs) {
      for (GenericXdsConfig entry : entries(config)) {
        ResourceType type = typeOf(entry);
        if (type == null || entry.getIsStaticResource()) {
          continue;
        }
        Intended intended = intended(entry);
        String name = nameOf(entry, type, intended);
        if (name.isEmpty() || name.equals("*")) {
          types.merge(type, intended, CsdsAnswers::worse);
        } else {
          resources.merge(keys.intern(new ResourceKey(type, name)), intended, CsdsAnswers::worse);
        }
      }
    }
    // An unchanged node keeps its map, so that what follows can tell at a glance.
    Intent before = previous.get(id);
    boolean unchanged = before != null && before.resources().equals(resources);
    return new Intent(
        readAt,
        id,
        configs.get(0).getNode().getCluster(),
        true,
        before != null && unchanged ? before.resources() : Map.copyOf(resources),
        Map.copyOf(types));
  }

  /** In the generic form, whichever they came in. */
  @SuppressWarnings("deprecation") // Servers still send xds_config.
  public static List<GenericXdsConfig> entries(ClientConfig config) {
    return config.getGenericXdsConfigsCount() > 0
        ? config.getGenericXdsConfigsList()
        : config.getXdsConfigList().stream()
            .flatMap(perType -> PerTypeEntries.of(perType).stream())
            .toList();
  }

  public static @Nullable ResourceType typeOf(GenericXdsConfig entry) {
    String url =
        entry.getTypeUrl().isEmpty() ? entry.getXdsConfig().getTypeUrl() : entry.getTypeUrl();
    return TYPES.get(MessageTypes.nameIn(url));
  }

  /** Empty if neither the entry nor its contents have a name. */
  public String nameOf(GenericXdsConfig entry, ResourceType type) {
    return entry.getName().isEmpty() ? nameOf(entry, type, intended(entry)) : entry.getName();
  }

  private String nameOf(GenericXdsConfig entry, ResourceType type, Intended intended) {
    if (!entry.getName().isEmpty()) {
      return entry.getName();
    }
    Content named = intended.content() == null ? content(entry.getXdsConfig()) : intended.content();
    String field = type == ResourceType.ENDPOINTS ? "cluster_name" : "name";
    return named == null ? "" : named.tree().get(field).text();
  }

  private Intended intended(GenericXdsConfig entry) {
    Delivery delivery = Deliveries.of(entry);
    Instant updated = instant(entry.getLastUpdated());
    if (delivery != Delivery.NACKED) {
      String version = versions.intern(entry.getVersionInfo());
      return new Intended(delivery, version, content(entry.getXdsConfig()), updated, "");
    }
    UpdateFailureState failure = entry.getErrorState();
    // A client lists the last good version and contents; a control plane, what it sent.
    boolean listsRefused =
        entry.getConfigStatus() != ConfigStatus.UNKNOWN && !Deliveries.refusedAnotherVersion(entry);
    Content refused = content(failure.getFailedConfiguration());
    return new Intended(
        delivery,
        listsRefused ? versionOf(entry) : failure.getVersionInfo(),
        refused == null && listsRefused ? content(entry.getXdsConfig()) : refused,
        listsRefused && updated != null ? updated : instant(failure.getLastUpdateAttempt()),
        errors.get(StringValue.of(failure.getDetails())));
  }

  private static String versionOf(GenericXdsConfig entry) {
    return entry.getVersionInfo().isEmpty()
        ? entry.getErrorState().getVersionInfo()
        : entry.getVersionInfo();
  }

  /** Redacted and interned; null if there are none, or they cannot be read. */
  public @Nullable Content content(Any payload) {
    if (payload.getValue().isEmpty()) {
      return null;
    }
    HashCode hash = KnownContents.hashIn(payload);
    return (hash == null
            ? payloads.get(payload)
            : Objects.requireNonNull(payloads.recall(hash), "a reference to unknown contents"))
        .orElse(null);
  }

  /** The message inside a payload and any wrapper; null if it cannot be read. */
  public static com.google.protobuf.@Nullable Message resourceIn(Any payload) {
    return ProtoTrees.unpack(unwrapped(payload));
  }

  private static Any unwrapped(Any payload) {
    return MessageTypes.nameIn(payload.getTypeUrl()).equals(WRAPPER)
            && ProtoTrees.unpack(payload) instanceof Resource wrapper
        ? wrapper.getResource()
        : payload;
  }

  private Optional<Content> admit(Any payload) {
    Any resource = unwrapped(payload);
    return Optional.ofNullable(TYPES.get(MessageTypes.nameIn(resource.getTypeUrl())))
        .flatMap(
            type ->
                Optional.ofNullable(ProtoTrees.unpackDynamic(resource))
                    .map(message -> contents.admit(type, ProtoTrees.of(message))));
  }

  /** Null if it is not set, for which Go writes the year 1. */
  public static @Nullable Instant instant(Timestamp time) {
    return Timestamps.isValid(time) && Timestamps.compare(time, Timestamps.EPOCH) > 0
        ? Instant.ofEpochSecond(time.getSeconds(), time.getNanos())
        : null;
  }

  private static Intended worse(Intended first, Intended second) {
    return Deliveries.isWorse(second.delivery(), first.delivery()) ? second : first;
  }
}
