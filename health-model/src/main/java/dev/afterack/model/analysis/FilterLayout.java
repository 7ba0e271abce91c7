package dev.afterack.model.analysis;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import dev.afterack.model.graph.FilterOverride;
import java.util.Collections;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which filters a listener runs on which route table, whatever their settings. */
public final class FilterLayout {
  private static final Function<Value, Set<String>> LAYOUT =
      listener ->
          Place.find(listener, place -> place.field().equals("filters")).stream()
              .map(place -> layout(place.value()))
              .collect(Collectors.toUnmodifiableSet());

  private static final Function<Value, Set<String>> WORKINGS =
      listener ->
          Stream.of(
                  Place.find(listener, place -> place.field().equals("http_filters")).stream()
                      .map(place -> identity(place.value())),
                  Place.find(listener, place -> place.value().has("vm_config")).stream()
                      .map(place -> place.value().toString()),
                  FilterOverride.in(listener).stream()
                      .map(override -> override.filter() + " " + override.type()))
              .flatMap(parts -> parts)
              .collect(Collectors.toUnmodifiableSet());

  private FilterLayout() {}

  /**
   * Whether text that both listeners have was at work in the earlier one as it is in the later. It
   * may not have been if a filter was renamed or switched on, a module replaced or a route moved
   * up.
   */
  public static boolean worksAlike(Content earlier, Content later) {
    return earlier.derived(WORKINGS).equals(later.derived(WORKINGS))
        && shadowed(later).containsAll(shadowed(earlier));
  }

  /** Whether Envoy drains all of a listener's connections when it goes from one to the other. */
  public static boolean replacesEveryChain(Content earlier, Content later) {
    return Collections.disjoint(chains(earlier.tree()), chains(later.tree()));
  }

  private static Set<Value> chains(Value listener) {
    return Stream.concat(
            listener.get("filter_chains").items().stream(),
            Stream.of(listener.get("default_filter_chain")))
        .filter(Value::isPresent)
        .collect(Collectors.toSet());
  }

  private static Set<Value> shadowed(Content listener) {
    return Shadows.in(listener).stream().map(Shadows.Shadow::later).collect(Collectors.toSet());
  }

  /** Where two listeners have the same, a route table or extension config acts alike on both. */
  public static Set<String> of(Content listener) {
    return listener.derived(LAYOUT);
  }

  private static String layout(Value filter) {
    Value config = filter.get("typed_config");
    return identity(filter)
        + config.at("rds", "route_config_name")
        + config.at("scoped_routes", "name")
        + config.get("http_filters").items().stream().map(FilterLayout::identity).toList();
  }

  private static String identity(Value filter) {
    return filter.get("name")
        + filter.get("typed_config").typeName()
        + filter.get("disabled").isTrue();
  }
}
