package dev.afterack.model.graph;

import dev.afterack.model.content.Place;
import dev.afterack.model.content.TypedConfig;
import dev.afterack.model.content.Value;
import java.util.List;

/**
 * One entry of a {@code typed_per_filter_config}.
 *
 * @param filter its key, which must be a filter's name
 * @param type the type of the config in it; empty if it only switches the filter on or off
 * @param disables whether it only keeps the filter from acting
 * @param place the table, virtual host, route or weighted cluster that has it
 */
public record FilterOverride(String filter, String type, boolean disables, Place place) {
  private static final String FIELD = "typed_per_filter_config";

  public static List<FilterOverride> in(Value resource) {
    return Place.find(resource, place -> place.value().has(FIELD)).stream()
        .flatMap(place -> at(place).stream())
        .toList();
  }

  static List<FilterOverride> at(Place place) {
    return place.value().get(FIELD).fields().stream().map(key -> read(key, place)).toList();
  }

  private static FilterOverride read(String key, Place place) {
    TypedConfig config = configAt(key, place);
    boolean off =
        TypedConfig.of(place.value().at(FIELD, key)).fields().get("disabled").isTrue()
            || config.fields().get("disabled").isTrue()
            || (config.type().endsWith(".RBACPerRoute") && !config.fields().has("rbac"));
    return new FilterOverride(key, config.type(), off, place);
  }

  /** The filter's own settings. */
  public Value settings() {
    return configAt(filter, place).fields();
  }

  private static TypedConfig configAt(String key, Place place) {
    TypedConfig outer = TypedConfig.of(place.value().at(FIELD, key));
    return outer.type().equals("envoy.config.route.v3.FilterConfig")
        ? TypedConfig.of(outer.fields().get("config"))
        : outer;
  }
}
