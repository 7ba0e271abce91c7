package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Counters;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The 5xx answers of HTTP connection managers with Wasm filters that neither the router, an
 * upstream nor another counter accounts for. Managers that share a stat prefix are one.
 */
public final class LocalErrors {
  public static final List<String> STATS =
      List.of(
          "^http\\.(.*\\.)?(downstream_rq_(total|5xx|overload_close)|downstream_cx_(active|protocol_error)"
              + "|rq_(total|direct_response)|no_cluster|aborts_injected|ext_authz\\.(.*\\.)?(error|denied))$",
          "\\.upstream_rq_5xx$");

  private static final String HAD_ERRORS = "local-errors/";
  private static final Function<Scene, LocalErrors> ANALYSIS = LocalErrors::new;
  private static final Function<Value, List<Place>> MANAGERS =
      tree -> Place.find(tree, LocalErrors::isManager);
  private static final Function<Value, Boolean> PICKS_CLUSTERS =
      tree ->
          !Place.find(
                  tree,
                  place ->
                      place.value().has("cluster_header")
                          || place.value().has("cluster_specifier_plugin")
                          || place.value().has("inline_cluster_specifier_plugin"))
              .isEmpty();

  /**
   * One stat prefix since the poll before.
   *
   * @param before the Wasm filters that run before the router
   * @param behind the upstream Wasm filters that its requests may reach
   * @param errors all 5xx answers
   * @param unexplained those that nothing accounts for; negative if more was accounted for
   * @param unrouted the requests that never reached the router
   * @param hasRivals whether another filter could have given them without a trace
   */
  public record Manager(
      String prefix,
      List<WasmUse> before,
      List<WasmUse> behind,
      long errors,
      long unexplained,
      long routed,
      long unrouted,
      boolean hasRivals) {}

  private final Scene scene;
  private final Graph graph;
  private final Counters counters;
  private final Map<String, List<WasmUse>> inManagers = new HashMap<>();
  private final Map<ResourceKey, List<WasmUse>> elsewhere = new HashMap<>();
  private final List<Manager> managers = new ArrayList<>();

  public static LocalErrors of(Scene scene) {
    return scene.shared(ANALYSIS);
  }

  private LocalErrors(Scene scene) {
    this.scene = scene;
    this.graph = scene.graph();
    this.counters = scene.counters();
    WasmVms.of(scene).inUse().forEach(vm -> vm.uses().forEach(this::locate));
    if (!inManagers.isEmpty() || !elsewhere.isEmpty()) {
      hostsByPrefix().forEach(this::measure);
    }
  }

  private void locate(WasmUse use) {
    if (!use.plugin().isHttpFilter()) {
      return;
    }
    Place manager = use.place().nearest(LocalErrors::isManager).orElse(null);
    if (manager != null) {
      inManagers.computeIfAbsent(prefix(manager), key -> new ArrayList<>()).add(use);
    } else {
      graph
          .dependents(use.host())
          .forEach(user -> elsewhere.computeIfAbsent(user, key -> new ArrayList<>()).add(use));
    }
  }

  public List<Manager> managers() {
    return managers;
  }

  /** The VMs that are the only suspect under a prefix where every request is refused. */
  List<WasmVm> soleRefusers(List<WasmVm> suspects) {
    Map<String, WasmVm> bySite = new HashMap<>();
    suspects.forEach(vm -> vm.uses().forEach(use -> bySite.put(use.site(), vm)));
    Map<String, WasmVm> refusers = new TreeMap<>();
    for (Manager manager : managers) {
      if (manager.unexplained > 0 && manager.routed == 0 && !manager.hasRivals) {
        Map<String, WasmVm> closed = new HashMap<>();
        manager.before.stream()
            .filter(use -> !use.plugin().failsOpen())
            .flatMap(use -> Stream.ofNullable(bySite.get(use.site())))
            .forEach(vm -> closed.put(vm.id(), vm));
        refusers.putAll(closed.size() == 1 ? closed : Map.of());
      }
    }
    return List.copyOf(refusers.values());
  }

  private Map<String, Set<ResourceKey>> hostsByPrefix() {
    Map<String, Set<ResourceKey>> hosts = new TreeMap<>();
    for (ResourceType type : List.of(ResourceType.LISTENER, ResourceType.EXTENSION)) {
      for (Node node : graph.nodes(type)) {
        for (Place manager : derived(node.key(), MANAGERS, List.of())) {
          hosts.computeIfAbsent(prefix(manager), key -> new HashSet<>()).add(node.key());
        }
      }
    }
    return hosts;
  }

  private void measure(String prefix, Set<ResourceKey> hosts) {
    long errors = counters.rise(prefix + "downstream_rq_5xx");
    long routed = counters.rise(prefix + "rq_total");
    long unrouted = counters.rise(prefix + "downstream_rq_total") - routed;
    List<WasmUse> before = new ArrayList<>();
    List<WasmUse> behind = new ArrayList<>();
    Stream.concat(
            inManagers.getOrDefault(prefix, List.of()).stream(),
            hosts.stream().sorted().flatMap(key -> elsewhere.getOrDefault(key, List.of()).stream()))
        .forEach(use -> (isUpstream(use) ? behind : before).add(use));
    if (before.isEmpty() && behind.isEmpty()) {
      return;
    }
    if (errors > 0) {
      scene.notes().pass(HAD_ERRORS + prefix, "");
    }
    boolean measurable = (errors > 0 || scene.notes().has(HAD_ERRORS + prefix)) && isShown(prefix);
    Set<ResourceKey> reached = measurable ? graph.reachableFrom(hosts, edge -> true) : Set.of();
    managers.add(
        new Manager(
            prefix,
            before,
            behind,
            errors,
            measurable ? errors - explained(prefix, reached, routed) : 0,
            routed,
            unrouted,
            reached.stream().anyMatch(key -> hasRivalFilter(key, prefix))));
  }

  /** Whether the stats that tell a local 5xx from a routed one are kept. */
  public boolean isShown(String prefix) {
    return Stream.of("downstream_rq_5xx", "downstream_rq_total", "rq_total")
        .allMatch(stat -> counters.shows(prefix + stat));
  }

  private long explained(String prefix, Set<ResourceKey> reached, long routed) {
    boolean anyCluster = reached.stream().anyMatch(key -> derived(key, PICKS_CLUSTERS, false));
    Collection<ResourceKey> targets =
        anyCluster ? graph.nodes(ResourceType.CLUSTER).stream().map(Node::key).toList() : reached;
    List<String> byRouter =
        new ArrayList<>(List.of(prefix + "no_cluster", prefix + "rq_direct_response"));
    targets.stream()
        .filter(key -> key.type() == ResourceType.CLUSTER)
        .flatMap(key -> Stream.ofNullable(graph.content(key)))
        .forEach(cluster -> byRouter.add(Counters.prefixOf(cluster) + "upstream_rq_5xx"));
    long routedErrors =
        byRouter.stream().allMatch(counters::shows)
            ? byRouter.stream().distinct().mapToLong(counters::rise).sum()
            : routed;
    return routedErrors
        + counters.rise(prefix + "downstream_rq_overload_close")
        + counters.rise(prefix + "downstream_cx_protocol_error")
        + risesUnder(prefix + "fault.", ".aborts_injected")
        + risesUnder(prefix + "ext_authz.", ".error")
        + risesUnder(prefix + "ext_authz.", ".denied");
  }

  private long risesUnder(String start, String end) {
    return counters.names(start).stream()
        .filter(name -> name.endsWith(end))
        .mapToLong(counters::rise)
        .sum();
  }

  private boolean hasRivalFilter(ResourceKey key, String prefix) {
    return UncountedErrors.sources(scene, key)
        .map(filter -> filter.nearest(LocalErrors::isManager).map(LocalErrors::prefix))
        .anyMatch(own -> own.orElse(prefix).equals(prefix));
  }

  private <T> T derived(ResourceKey key, Function<Value, T> derivation, T fallback) {
    Content content = graph.content(key);
    return content == null ? fallback : content.derived(derivation);
  }

  private static boolean isUpstream(WasmUse use) {
    return use.host().type() == ResourceType.CLUSTER
        || use.place().isUnder("upstream_http_filters");
  }

  private static boolean isManager(Place place) {
    return place.value().has("stat_prefix") && place.value().has("http_filters");
  }

  private static String prefix(Place manager) {
    return "http." + Stats.sanitize(manager.value().get("stat_prefix").text()) + ".";
  }
}
