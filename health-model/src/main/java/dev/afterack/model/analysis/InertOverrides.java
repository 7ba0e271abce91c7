package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.check.Scene;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.FilterOverride;
import dev.afterack.model.graph.Graph;
import dev.afterack.model.graph.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins each per-route filter config to the filter chains that its routes are used with. */
public final class InertOverrides {
  /** The kinds of filter with a per-route config that a cluster can have too. */
  private static final Pattern ALSO_UPSTREAM =
      Pattern.compile(
          "\\.(header_mutation|lua|ext_proc|buffer|aws_\\w+|composite|matching|dynamic_modules)\\.");

  private static final Function<Value, List<FilterOverride>> DISTINCT = InertOverrides::distinctIn;
  private static final Predicate<Content> HAS_OVERRIDES =
      content -> !content.derived(DISTINCT).isEmpty();
  private static final Function<Value, Set<String>> ADDED_BY_ROUTES =
      tree ->
          FilterOverride.in(tree).stream()
              .flatMap(override -> HttpChain.namesIn(override.settings()).stream())
              .collect(Collectors.toUnmodifiableSet());
  private static final Function<Value, Set<String>> UPSTREAM_FILTERS =
      cluster -> HttpChain.namesIn(cluster.get("typed_extension_protocol_options"));

  /**
   * An override that some chains do not read.
   *
   * @param holder the route table, or the resource that has its routes inline
   * @param listeners those with such a chain, or the extension configs that hold it
   * @param worksElsewhere whether another chain does read it; then there is one for each chain
   * @param wrongType whether a filter has that name, but is of another kind
   * @param meant the names of the filters there that are of its kind
   */
  public record Inert(
      ResourceKey holder,
      FilterOverride override,
      List<ResourceKey> listeners,
      boolean worksElsewhere,
      boolean wrongType,
      List<String> meant) {}

  private record User(ResourceKey owner, HttpChain chain) {}

  private final Scene scene;
  private final Graph graph;
  private final IdentityHashMap<Value, HttpChain> chains = new IdentityHashMap<>();
  private final List<Inert> found = new ArrayList<>();
  private @Nullable Set<String> upstreamFilters;

  private InertOverrides(Scene scene) {
    this.scene = scene;
    this.graph = scene.graph();
  }

  public static List<Inert> of(Scene scene) {
    InertOverrides search = new InertOverrides(scene);
    scene.graph().forEachInUse(HAS_OVERRIDES, search::visit);
    return search.found;
  }

  /**
   * One of each key and type, for each connection manager. Disabling what is absent is harmless.
   */
  private static List<FilterOverride> distinctIn(Value tree) {
    IdentityHashMap<Value, Set<List<String>>> seen = new IdentityHashMap<>();
    return FilterOverride.in(tree).stream()
        .filter(override -> !override.disables() && !override.place().isUnder("default_config"))
        .filter(
            override ->
                seen.computeIfAbsent(
                        managerOf(override.place()).orElse(tree), any -> new HashSet<>())
                    .add(List.of(override.filter(), override.type())))
        .toList();
  }

  private static Optional<Value> managerOf(Place place) {
    return place.nearest(around -> around.value().has("http_filters")).map(Place::value);
  }

  private void visit(ResourceKey key, Content content) {
    // The bootstrap's listeners are visited as resources.
    if (key.type() == ResourceType.PROXY) {
      return;
    }
    List<User> shared = isTable(key) ? usersOf(key) : List.of();
    for (FilterOverride override : content.derived(DISTINCT)) {
      List<User> users = isTable(key) ? shared : userAt(key, override.place()).toList();
      List<User> deaf = users.stream().filter(user -> !reads(user.chain(), override)).toList();
      if (!deaf.isEmpty()
          && !content.derived(ADDED_BY_ROUTES).contains(override.filter())
          && !mayBeUpstream(override)) {
        if (deaf.size() == users.size()) {
          found.add(inert(key, override, deaf, false));
        } else {
          deaf.forEach(user -> found.add(inert(key, override, List.of(user), true)));
        }
      }
    }
  }

  private static Inert inert(
      ResourceKey holder, FilterOverride override, List<User> deaf, boolean worksElsewhere) {
    return new Inert(
        holder,
        override,
        deaf.stream().map(User::owner).distinct().toList(),
        worksElsewhere,
        deaf.stream().anyMatch(user -> user.chain().has(override.filter())),
        deaf.get(0).chain().madeFor(override.type()));
  }

  private static boolean isTable(ResourceKey key) {
    return key.type() == ResourceType.ROUTE || key.type() == ResourceType.SCOPED_ROUTE;
  }

  private List<User> usersOf(ResourceKey table) {
    return graph.edgesTo(table).stream()
        .flatMap(
            edge ->
                edge.from().type() == ResourceType.SCOPED_ROUTE
                    ? graph.edgesTo(edge.from()).stream()
                    : Stream.of(edge))
        .flatMap(edge -> userAt(edge.from(), edge.reference().place()))
        .toList();
  }

  private Stream<User> userAt(ResourceKey owner, Place place) {
    return managerOf(place).stream()
        .map(manager -> chains.computeIfAbsent(manager, any -> new HttpChain(graph, manager)))
        .map(chain -> new User(owner, chain));
  }

  private boolean reads(HttpChain chain, FilterOverride override) {
    if (scene.admin().process().isAtLeast(1, 28)) {
      return chain.reads(override.filter(), override.type());
    }
    // Older versions also look under the canonical name of the filter's kind.
    return chain.has(override.filter())
        || (override.filter().startsWith("envoy.") && chain.mayRead(override.type()));
  }

  /**
   * A cluster's own HTTP filters read overrides too, and a header or plugin may pick any cluster.
   */
  private boolean mayBeUpstream(FilterOverride override) {
    if (!graph.knows(ResourceType.CLUSTER) && ALSO_UPSTREAM.matcher(override.type()).find()) {
      return true;
    }
    if (upstreamFilters == null) {
      Set<String> names = new HashSet<>();
      for (Node cluster : graph.nodes(ResourceType.CLUSTER)) {
        cluster.entries().forEach(entry -> names.addAll(entry.content().derived(UPSTREAM_FILTERS)));
      }
      upstreamFilters = names;
    }
    return upstreamFilters.contains(override.filter());
  }
}
