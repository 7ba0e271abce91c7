package dev.afterack.model.graph;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Reference.Need;
import dev.afterack.model.graph.Reference.Use;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The references that do no harm if they dangle, because of what other resources say. */
final class Exemptions {
  private static final Function<Value, Boolean> HAS_ODCDS = Exemptions::hasOdcds;
  private static final Function<Value, Set<String>> ENABLED =
      tree ->
          FilterOverride.in(tree).stream()
              .filter(override -> !override.disables())
              .map(FilterOverride::filter)
              .collect(Collectors.toUnmodifiableSet());

  private final Graph graph;
  private final Map<ResourceKey, Boolean> idleExtensions = new HashMap<>();
  private final Map<ResourceKey, Boolean> lazyTables = new HashMap<>();
  private final IdentityHashMap<Value, Boolean> lazyManagers = new IdentityHashMap<>();
  private @Nullable Set<String> enabledFilters;

  Exemptions(Graph graph) {
    this.graph = graph;
  }

  /** Whether nothing goes along this reference now. */
  boolean isIdle(Edge edge) {
    return isIdleHere(edge)
        || (edge.from().type() == ResourceType.EXTENSION
            && idleExtensions.computeIfAbsent(edge.from(), this::hasOnlyIdleUsers));
  }

  private boolean hasOnlyIdleUsers(ResourceKey extension) {
    List<Edge> users = graph.edgesTo(extension);
    return !users.isEmpty() && users.stream().allMatch(this::isIdleHere);
  }

  private boolean isIdleHere(Edge edge) {
    return edge.reference().need() == Need.IDLE
        || edge.reference().place().nearest(this::isSwitchedOff).isPresent();
  }

  /** An HTTP filter that is disabled runs only on the routes that have a config for it. */
  private boolean isSwitchedOff(Place place) {
    return place.field().endsWith("filters")
        && place.value().get("disabled").isTrue()
        && !enabledFilters().contains(place.value().get("name").text());
  }

  private Set<String> enabledFilters() {
    if (enabledFilters == null) {
      Set<String> names = new HashSet<>();
      graph.forEachInUse((key, content) -> names.addAll(content.derived(ENABLED)));
      enabledFilters = names;
    }
    return enabledFilters;
  }

  boolean isFetchedOnDemand(Edge edge) {
    Reference reference = edge.reference();
    if (reference.need() == Need.ON_DEMAND) {
      return true;
    }
    if (reference.use() != Use.TRAFFIC || edge.to().type() != ResourceType.CLUSTER) {
      return false;
    }
    // The most specific setting wins, also where it turns fetching off.
    for (Place place = reference.place(); place != null; place = place.parent()) {
      for (FilterOverride override : FilterOverride.at(place)) {
        if (override.type().contains(".on_demand.")) {
          return override.settings().has("odcds");
        }
      }
    }
    return fetchesClusters(edge);
  }

  /** Whether every connection manager that leads to this reference has on-demand CDS. */
  private boolean fetchesClusters(Edge edge) {
    ResourceKey from = edge.from();
    if (from.type() == ResourceType.ROUTE || from.type() == ResourceType.SCOPED_ROUTE) {
      Boolean lazy = lazyTables.get(from);
      if (lazy == null) {
        // Settled first, so that contents which refer to themselves end the search.
        lazyTables.put(from, false);
        List<Edge> users = graph.edgesTo(from);
        lazy = !users.isEmpty() && users.stream().allMatch(this::fetchesClusters);
        lazyTables.put(from, lazy);
      }
      return lazy;
    }
    return edge.reference()
        .place()
        .nearest(place -> place.value().has("http_filters"))
        .map(manager -> lazyManagers.computeIfAbsent(manager.value(), this::hasOnDemandFilter))
        .orElse(false);
  }

  private boolean hasOnDemandFilter(Value manager) {
    for (Value filter : manager.get("http_filters").items()) {
      Content discovered =
          filter.has("config_discovery")
              ? graph.content(new ResourceKey(ResourceType.EXTENSION, filter.get("name").text()))
              : null;
      if (discovered != null ? discovered.derived(HAS_ODCDS) : hasOdcds(filter)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasOdcds(Value filter) {
    return !Place.find(filter, place -> place.value().has("odcds")).isEmpty();
  }
}
