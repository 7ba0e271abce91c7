package dev.afterack.model.analysis;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.TypedConfig;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.Graph;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The filters of one HTTP connection manager, under the names that overrides must use. */
final class HttpChain {
  private static final Pattern FAMILY = Pattern.compile("\\.filters?\\.http\\.(\\w+)\\.");
  private static final Set<String> FILTER_LISTS =
      Set.of("http_filters", "upstream_http_filters", "filters");
  private static final Function<Value, Map<String, Set<String>>> NESTED = HttpChain::nestedIn;

  /** Stands for any family: the filter's type is unknown, or it hands requests to other filters. */
  private static final String ANY = "*";

  private final Map<String, Set<String>> families = new HashMap<>();

  HttpChain(Graph graph, Value manager) {
    for (String field : List.of("http_filters", "upgrade_configs")) {
      Value filters = Struct.of(Map.of(field, new Value.Items(manager.get(field).items())));
      add(nestedIn(filters));
      for (Place user : Place.find(filters, place -> place.value().has("config_discovery"))) {
        String name = user.value().get("name").text();
        Content discovered = graph.content(new ResourceKey(ResourceType.EXTENSION, name));
        if (discovered != null) {
          add(discovered.derived(NESTED));
          if (FILTER_LISTS.contains(user.field())) {
            families.put(name, Set.of(familyOfFilter(discovered.tree())));
          }
        }
      }
    }
  }

  /** The names of the filters that lie anywhere in some config. */
  static Set<String> namesIn(Value config) {
    return Set.copyOf(nestedIn(config).keySet());
  }

  private void add(Map<String, Set<String>> more) {
    more.forEach(
        (name, kinds) ->
            families.merge(
                name,
                kinds,
                (one, other) ->
                    Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet())));
  }

  private static Map<String, Set<String>> nestedIn(Value tree) {
    Map<String, Set<String>> found = new HashMap<>();
    for (Place filter : Place.find(tree, HttpChain::isFilter)) {
      found
          .computeIfAbsent(filter.value().get("name").text(), name -> new HashSet<>())
          .add(familyOfFilter(filter.value()));
    }
    return found;
  }

  /**
   * The one filter that a composite runs goes by the composite's name, but those of a chain not.
   */
  private static boolean isFilter(Place place) {
    Place parent = place.parent();
    boolean inChain =
        place.field().equals("typed_config")
            && parent != null
            && parent.value().get("typed_config") instanceof Value.Items;
    return (inChain || FILTER_LISTS.contains(place.field())) && place.value().has("name");
  }

  private static String familyOfFilter(Value filter) {
    String family = familyOf(TypedConfig.of(filter.get("typed_config")).type());
    return family.isEmpty() || family.equals("composite") ? ANY : family;
  }

  /** Such as {@code rbac}, for that filter's config or its per-route one; empty if unknown. */
  private static String familyOf(String type) {
    Matcher family = FAMILY.matcher(type);
    return family.find() ? family.group(1) : "";
  }

  boolean has(String name) {
    return families.containsKey(name);
  }

  /** Whether the filter of that name may read a per-route config of this type. */
  boolean reads(String name, String type) {
    Set<String> kinds = families.getOrDefault(name, Set.of());
    String family = familyOf(type);
    return !kinds.isEmpty() && (family.isEmpty() || kinds.contains(ANY) || kinds.contains(family));
  }

  /** Whether any filter may read a per-route config of this type. */
  boolean mayRead(String type) {
    return families.keySet().stream().anyMatch(name -> reads(name, type));
  }

  /** The filters that a per-route config of this type is made for, sorted. */
  List<String> madeFor(String type) {
    String family = familyOf(type);
    return families.keySet().stream()
        .filter(name -> families.getOrDefault(name, Set.of()).contains(family))
        .sorted()
        .toList();
  }
}
