package dev.afterack.collector.wire;

import static dev.afterack.model.ResourceType.CLUSTER;
import static dev.afterack.model.ResourceType.ENDPOINTS;
import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static dev.afterack.model.ResourceType.SCOPED_ROUTE;
import static dev.afterack.model.ResourceType.SECRET;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.afterack.collector.content.Redaction;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.Dumped.Phase;
import dev.afterack.model.evidence.ListenerError;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the sections of a config dump, one entry at a time, and skips those it does not know. */
final class ConfigDumpParser extends JsonAnswer<ConfigDump> {
  /** A list in a section, and the field of its entries that holds the resource. */
  private record Shelf(ResourceType type, Phase phase, String resourceField) {}

  private static final String LISTENER_STATES = "dynamic_listeners";
  private static final Map<String, Shelf> SHELVES =
      Map.ofEntries(
          shelf("static_listeners", LISTENER, Phase.STATIC, "listener"),
          shelf(LISTENER_STATES, LISTENER, Phase.ACTIVE, "listener"),
          // The layout of the v2alpha dump.
          shelf("dynamic_active_listeners", LISTENER, Phase.ACTIVE, "listener"),
          shelf("dynamic_warming_listeners", LISTENER, Phase.WARMING, "listener"),
          shelf("dynamic_draining_listeners", LISTENER, Phase.DRAINING, "listener"),
          shelf("static_clusters", CLUSTER, Phase.STATIC, "cluster"),
          shelf("dynamic_active_clusters", CLUSTER, Phase.ACTIVE, "cluster"),
          shelf("dynamic_warming_clusters", CLUSTER, Phase.WARMING, "cluster"),
          shelf("dynamic_route_configs", ROUTE, Phase.ACTIVE, "route_config"),
          shelf("dynamic_scoped_route_configs", SCOPED_ROUTE, Phase.ACTIVE, "scoped_route_configs"),
          shelf("static_secrets", SECRET, Phase.STATIC, "secret"),
          shelf("dynamic_active_secrets", SECRET, Phase.ACTIVE, "secret"),
          shelf("dynamic_warming_secrets", SECRET, Phase.WARMING, "secret"),
          shelf("ecds_filters", EXTENSION, Phase.ACTIVE, "ecds_filter"),
          // Here "static" describes the cluster. Its endpoints still come through EDS.
          shelf("static_endpoint_configs", ENDPOINTS, Phase.ACTIVE, "endpoint_config"),
          shelf("dynamic_endpoint_configs", ENDPOINTS, Phase.ACTIVE, "endpoint_config"));
  private static final Map<String, ResourceType> SECTIONS =
      Map.of(
          "ListenersConfigDump", LISTENER,
          "ClustersConfigDump", CLUSTER,
          "RoutesConfigDump", ROUTE,
          "ScopedRoutesConfigDump", SCOPED_ROUTE,
          "SecretsConfigDump", SECRET,
          "EcdsConfigDump", EXTENSION,
          "EndpointsConfigDump", ENDPOINTS);
  private static final Interner<String> VERSIONS = Interners.newWeakInterner();
  private static final Interner<Dumped> TIMELESS_ENTRIES = Interners.newWeakInterner();

  private final SeenResources seen;
  private final Set<ResourceType> types;
  private final Map<ResourceType, List<Dumped>> entries = new EnumMap<>(ResourceType.class);
  private final List<ListenerError> errors = new ArrayList<>();

  /** Envoy applies many resources within one millisecond. */
  private final Map<String, @Nullable Instant> times = new HashMap<>();

  private Json bootstrap = Json.ABSENT;
  private @Nullable Instant loadedAt;

  ConfigDumpParser(SeenResources seen, Set<ResourceType> types) {
    super("configs", 2);
    this.seen = seen;
    this.types = types;
  }

  private static Map.Entry<String, Shelf> shelf(
      String list, ResourceType type, Phase phase, String resourceField) {
    return Map.entry(list, new Shelf(type, phase, resourceField));
  }

  @Override
  boolean mayLackList() {
    return false;
  }

  @Override
  boolean wants(String field) {
    Shelf shelf = SHELVES.get(field);
    return shelf != null
        ? types.contains(shelf.type())
        : field.equals(Value.TYPE) || field.equals("bootstrap") || field.equals("last_updated");
  }

  @Override
  void take(String field, Json piece) {
    switch (field) {
      case Value.TYPE -> openSection(piece.text());
      case "bootstrap" -> bootstrap = piece;
      case "last_updated" -> loadedAt = piece.time();
      case LISTENER_STATES -> takeListenerStates(piece);
      default -> add(requireNonNull(SHELVES.get(field)), piece);
    }
  }

  private void openSection(String typeUrl) {
    ResourceType type = SECTIONS.get(typeUrl.substring(typeUrl.lastIndexOf('.') + 1));
    if (type != null && types.contains(type)) {
      entries.putIfAbsent(type, new ArrayList<>());
    }
  }

  private void takeListenerStates(Json listener) {
    add(new Shelf(LISTENER, Phase.ACTIVE, "listener"), listener.get("active_state"));
    add(new Shelf(LISTENER, Phase.WARMING, "listener"), listener.get("warming_state"));
    add(new Shelf(LISTENER, Phase.DRAINING, "listener"), listener.get("draining_state"));
    Json error = listener.get("error_state");
    String name = Names.checked(listener.get("name").text());
    if (error.isObject() && !name.isEmpty()) {
      Json attempted = error.get("failed_configuration");
      errors.add(
          new ListenerError(
              name,
              Redaction.ofText(error.get("details").text()),
              error.get("last_update_attempt").time(),
              attempted.isObject() ? seen.admit(LISTENER, attempted) : null));
    }
  }

  private void add(Shelf shelf, Json entry) {
    List<Json> resources = entry.all(shelf.resourceField());
    if (resources.isEmpty() && shelf.type() == SECRET && entry.isObject()) {
      resources = List.of(Json.ABSENT);
    }
    String version = Names.checked(entry.get("version_info").text());
    if (shelf.phase() == Phase.WARMING && version.equals("uninitialized")) {
      version = "";
    }
    Json time = entry.get("last_updated");
    Instant updatedAt = times.computeIfAbsent(time.text(), unused -> time.time());
    for (Json resource : resources) {
      Content content = seen.admit(shelf.type(), resource);
      String name = Names.checked(nameOf(shelf.type(), content.tree(), entry));
      Dumped dumped = new Dumped(name, shelf.phase(), VERSIONS.intern(version), updatedAt, content);
      entries
          .computeIfAbsent(shelf.type(), type -> new ArrayList<>())
          .add(updatedAt == null ? TIMELESS_ENTRIES.intern(dumped) : dumped);
    }
  }

  private static String nameOf(ResourceType type, Value resource, Json entry) {
    String name = resource.get(type == ENDPOINTS ? "cluster_name" : "name").text();
    if (!name.isEmpty()) {
      return name;
    }
    // A listener in the bootstrap needs no name.
    return type == LISTENER ? Addresses.of(resource.get("address")) : entry.get("name").text();
  }

  @Override
  ConfigDump result() {
    entries.replaceAll((type, list) -> list.stream().sorted(ConfigDump.ORDER).toList());
    errors.sort(Comparator.comparing(ListenerError::name));
    return new ConfigDump(
        Collections.unmodifiableMap(entries),
        List.copyOf(errors),
        bootstrap.isObject() || loadedAt != null ? bootstrapSection() : null);
  }

  private ConfigDump.Bootstrap bootstrapSection() {
    Json node = bootstrap.get("node");
    Json release = node.get("user_agent_build_version").get("version");
    String version =
        release.isObject()
            ? release.get("major_number").number()
                + "."
                + release.get("minor_number").number()
                + "."
                + release.get("patch").number()
            : ServerInfo.releaseIn(node.get("build_version").text());
    return new ConfigDump.Bootstrap(
        Names.checked(node.get("id").text()),
        Names.checked(node.get("cluster").text()),
        version,
        loadedAt,
        types.contains(ResourceType.PROXY) ? seen.admit(ResourceType.PROXY, bootstrap) : null);
  }
}
