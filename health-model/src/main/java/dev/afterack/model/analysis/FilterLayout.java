package dev.afterack.model.analysis;

import dev.afterack.model.content.Content;
import dev.afterack.model.content.Place;
import dev.afterack.model.content.Value;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Which filters a listener runs on which route table, whatever their settings. */
public final class FilterLayout {
  private static final Function<Value, Set<String>> LAYOUT =
      listener ->
          Place.find(listener, place -> place.field().equals("filters")).stream()
              .map(place -> layout(place.value()))
              .collect(Collectors.toUnmodifiableSet());

  private FilterLayout() {}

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
