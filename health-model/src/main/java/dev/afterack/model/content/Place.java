package dev.afterack.model.content;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A message inside a resource, with the way to it. The elements of a list share the list's field.
 *
 * @param parent null for the resource itself
 * @param field the parent's field that holds it
 */
public record Place(@Nullable Place parent, String field, Value value) {

  /** Fields whose insides are free-form data, where any key may look like config. */
  private static final Set<String> FREE_FORM =
      Set.of(
          "metadata",
          "filter_metadata",
          "typed_filter_metadata",
          "metadata_match",
          "metadata_context",
          "json_format",
          "typed_json_format",
          "configuration",
          "context_extensions",
          "filter_context",
          "default_subset",
          "transport_socket_match_criteria",
          "key_values",
          "static_layer",
          "record",
          "attributes",
          "mapped_request_attributes",
          "mapped_response_attributes",
          "content_types",
          "node");

  /** The same, for fields whose names mean something else under another parent. */
  private static final Map<String, String> FREE_FORM_UNDER =
      Map.of(
          "transport_socket_matches", "match",
          "google_grpc", "config",
          "segment_fields", "aws");

  /** Maps whose keys are the user's own names, which may happen to spell a free-form field. */
  private static final Set<String> NAMED_MAPS =
      Set.of(
          "typed_per_filter_config", "providers", "map", "named_filter_chains", "secret_configs");

  private static final Map<String, String> NOUNS =
      Map.of(
          "http_filters", "filter",
          "filters", "filter",
          "listener_filters", "listener filter",
          "upstream_http_filters", "upstream filter",
          "access_log", "access log",
          "routes", "route",
          "virtual_hosts", "virtual host",
          "filter_chains", "filter chain",
          "stats_sinks", "stats sink",
          "bootstrap_extensions", "bootstrap extension");

  /** Visits every message of a resource, parents first, in a stable order. */
  public static void walk(Value resource, Consumer<Place> visitor) {
    walk(null, "", resource, visitor);
  }

  private static void walk(
      @Nullable Place parent, String field, Value value, Consumer<Place> visitor) {
    if (value instanceof Struct struct) {
      Place place = new Place(parent, field, value);
      visitor.accept(place);
      for (int i = 0; i < struct.size(); i++) {
        Value child = struct.value(i);
        if ((child instanceof Struct || child instanceof Value.Items)
            && !place.holdsData(struct.name(i))) {
          walk(place, struct.name(i), child, visitor);
        }
      }
    } else if (value instanceof Value.Items list) {
      List<Value> items = list.items();
      for (int i = 0; i < items.size(); i++) {
        walk(parent, field, items.get(i), visitor);
      }
    }
  }

  private boolean holdsData(String name) {
    if (NAMED_MAPS.contains(field)) {
      return false;
    }
    return name.equals("value")
        ? !TypedConfig.isWrapped(value)
        : FREE_FORM.contains(name) || name.equals(FREE_FORM_UNDER.get(field));
  }

  /** The messages of a resource that pass a test. */
  public static List<Place> find(Value resource, Predicate<Place> test) {
    List<Place> found = new ArrayList<>();
    walk(
        resource,
        place -> {
          if (test.test(place)) {
            found.add(place);
          }
        });
    return List.copyOf(found);
  }

  /** This place, or the nearest one around it, that passes a test. */
  public Optional<Place> nearest(Predicate<Place> test) {
    for (Place place = this; place != null; place = place.parent) {
      if (test.test(place)) {
        return Optional.of(place);
      }
    }
    return Optional.empty();
  }

  public boolean isUnder(String fieldName) {
    return field.equals(fieldName) || (parent != null && parent.isUnder(fieldName));
  }

  /** The type of the extension config that this is or lies in; a TypedStruct's own type counts. */
  public String extensionType() {
    return nearest(place -> place.value.has(Value.TYPE))
        .map(place -> TypedConfig.of(place.value).type())
        .orElse("");
  }

  /** The nearest filter, route or the like, as the config names it; empty if there is none. */
  public String described() {
    for (Place place = this; place != null; place = place.parent) {
      String noun = NOUNS.get(place.field);
      String name = place.value.get("name").text();
      if (name.isEmpty() && place.field.equals("routes")) {
        Value match = place.value.get("match");
        name = match.get("prefix").textOr(match.get("path").text());
      }
      if (noun != null && !name.isEmpty()) {
        return noun + " \"" + name + "\"";
      }
    }
    return "";
  }
}
