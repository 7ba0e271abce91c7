package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.graph.Edge;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The VMs that a proxy's dumps call for. */
public final class WasmVms {
  private static final Function<Scene, WasmVms> ANALYSIS = WasmVms::new;
  private static final Function<Value, Map<Value, String>> CHAIN_BUILDS = WasmVms::chainBuilds;
  private static final Predicate<Content> HAS_PLUGINS =
      content -> !WasmPlugin.in(content).isEmpty();
  static final List<ResourceType> HOLDERS =
      List.of(
          ResourceType.LISTENER, ResourceType.ROUTE, ResourceType.CLUSTER, ResourceType.EXTENSION);

  private final Scene scene;
  private final Graph graph;
  private final boolean sandboxCounts;
  private final Map<String, List<WasmUse>> uses = new LinkedHashMap<>();
  private final Set<String> idle = new HashSet<>();
  private final List<WasmVm> inUse = new ArrayList<>();

  public static WasmVms of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private WasmVms(Scene scene) {
    this.scene = scene;
    this.graph = scene.graph();
    this.sandboxCounts = scene.admin().process().isAtLeast(1, 40);
    Content bootstrap = graph.content(ResourceKey.PROXY);
    if (bootstrap != null) {
      addInUse(ResourceKey.PROXY, bootstrap);
    }
    holders(graph).forEach(this::add);
    idle.removeAll(uses.keySet());
    uses.forEach(
        (id, sharing) -> {
          boolean singleton = sharing.stream().allMatch(use -> use.plugin().isSingleton());
          inUse.add(
              new WasmVm(id, slot(sharing.get(0).plugin()), singleton ? 2 : whole(), sharing));
        });
  }

  /** What has a plugin, and every extension config, since one may still run what it had before. */
  static List<Node> holders(Graph graph) {
    List<Node> holders = new ArrayList<>();
    for (ResourceType type : HOLDERS) {
      holders.addAll(
          type == ResourceType.EXTENSION ? graph.nodes(type) : graph.nodesWhere(type, HAS_PLUGINS));
    }
    return holders;
  }

  public List<WasmVm> inUse() {
    return inUse;
  }

  /** How many instances a VM has that runs on every worker. */
  public int whole() {
    return scene.admin().process().concurrency() + 2;
  }

  /** The ids of those that may exist for what warms, is unused, or was refused. */
  Set<String> idle() {
    return idle;
  }

  /** Whether every dump that could hold a plugin was read. */
  boolean areAllKnown() {
    return graph.knows(ResourceType.LISTENER)
        && graph.knows(ResourceType.CLUSTER)
        && (graph.knows(ResourceType.EXTENSION)
            || graph.referenced().stream().noneMatch(key -> key.type() == ResourceType.EXTENSION));
  }

  private void add(Node node) {
    ResourceKey key = node.key();
    boolean unbuilt =
        key.type() == ResourceType.EXTENSION && ExtensionLoads.of(scene).isUnbuilt(key);
    if (unbuilt) {
      idle.add(key.toString()); // What it had before still runs, and no dump shows that.
      return;
    }
    for (Dumped entry : node.entries()) {
      List<WasmPlugin> plugins = WasmPlugin.in(entry.content());
      if (plugins.isEmpty() || entry.phase() == Dumped.Phase.DRAINING) {
        continue;
      }
      if (entry.equals(node.active()) && graph.isInUse(key)) {
        addInUse(key, entry.content());
      } else {
        plugins.forEach(plugin -> idle.add(id(plugin)));
      }
    }
  }

  private void addInUse(ResourceKey owner, Content content) {
    for (WasmPlugin plugin : WasmPlugin.in(content)) {
      if (isReplacedDefault(plugin)) {
        continue;
      }
      if (owner.type() != ResourceType.EXTENSION) {
        addUse(owner, plugin, owner, plugin.place(), "");
        continue;
      }
      for (Edge edge : graph.edgesTo(owner)) {
        addUse(owner, plugin, edge.from(), edge.reference().place(), content.digest());
      }
    }
  }

  /** Envoy drops the VM of a {@code default_config} once the real config has come. */
  private boolean isReplacedDefault(WasmPlugin plugin) {
    return plugin
        .place()
        .nearest(place -> place.value().has("config_discovery"))
        .map(filter -> new ResourceKey(ResourceType.EXTENSION, filter.value().get("name").text()))
        .filter(key -> !graph.knows(key.type()) || graph.active(key) != null)
        .isPresent();
  }

  private void addUse(
      ResourceKey owner, WasmPlugin plugin, ResourceKey host, Place place, String discovered) {
    String id = id(plugin);
    String site = Content.digestOf(id + plugin.name() + discovered + build(host, place));
    uses.computeIfAbsent(id, unused -> new ArrayList<>())
        .add(new WasmUse(owner, plugin, host, place, site));
  }

  private String slot(WasmPlugin plugin) {
    return sandboxCounts ? Content.digestOf(plugin.slot() + plugin.sandbox()) : plugin.slot();
  }

  private String id(WasmPlugin plugin) {
    return Content.digestOf(slot(plugin) + plugin.code());
  }

  /** A digest of what, if it changes, makes Envoy build this place of a resource again. */
  private String build(ResourceKey host, Place place) {
    Content content = graph.content(host);
    if (content == null) {
      return "";
    }
    return place
        .nearest(around -> isChain(around.field()))
        .map(chain -> content.derived(CHAIN_BUILDS).get(chain.value()))
        .orElse(content.digest());
  }

  /** A listener update that changes only other filter chains leaves a chain as it is. */
  private static Map<Value, String> chainBuilds(Value listener) {
    Map<String, Value> rest = new HashMap<>();
    listener.fields().stream()
        .filter(field -> !isChain(field) && !field.equals("filter_chain_matcher"))
        .forEach(field -> rest.put(field, listener.get(field)));
    String shared = Content.of(Struct.of(rest)).digest();
    IdentityHashMap<Value, String> builds = new IdentityHashMap<>();
    for (Place chain : Place.find(listener, place -> isChain(place.field()))) {
      builds.put(chain.value(), shared + Content.of(chain.value()).digest());
    }
    return builds;
  }

  private static boolean isChain(String field) {
    return field.equals("filter_chains") || field.equals("default_filter_chain");
  }
}
