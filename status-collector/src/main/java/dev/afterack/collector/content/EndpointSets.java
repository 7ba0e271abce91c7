package dev.afterack.collector.content;

import com.google.common.base.Strings;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Structs;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Gives an endpoint set one spelling. Envoy rebuilds its dump from live hosts, in an order of its
 * own, with their health and with defaults written out; none of that is a change of contents.
 */
final class EndpointSets {
  private static final String LOCALITIES = "endpoints";
  private static final String HOSTS = "lb_endpoints";
  private static final int DEFAULT_WEIGHT = 1;
  private static final int DEFAULT_OVERPROVISIONING = 140;

  private record Keyed<T>(String key, T item) {}

  /** The hosts of one locality and priority. */
  private record Group(Value locality, List<Value> hosts) {
    String key() {
      return Strings.padStart(locality.get("priority").text(), 10, '0')
          + locality.get("locality")
          + locality;
    }
  }

  private EndpointSets() {}

  static Value normalise(Value assignment) {
    Map<Value, List<Value>> hostsByLocality = new LinkedHashMap<>();
    for (Value group : assignment.get(LOCALITIES).items()) {
      Value locality =
          withoutDefault(
              withoutEmpty(Structs.without(group, HOSTS), "locality"), "load_balancing_weight", 0);
      hostsByLocality
          .computeIfAbsent(locality, unused -> new ArrayList<>())
          .addAll(group.get(HOSTS).items());
    }
    List<Group> groups = new ArrayList<>();
    hostsByLocality.forEach(
        (locality, hosts) -> {
          if (!hosts.isEmpty() || locality.has("leds_cluster_locality_config")) {
            groups.add(new Group(locality, hosts));
          }
        });
    Value localities =
        sorted(
            groups,
            Group::key,
            group ->
                Structs.with(
                    group.locality(),
                    HOSTS,
                    sorted(group.hosts(), EndpointSets::hostKey, EndpointSets::host)));
    Value policy =
        withoutDefault(
            assignment.get("policy"), "overprovisioning_factor", DEFAULT_OVERPROVISIONING);
    Value normal = Structs.with(assignment, LOCALITIES, localities);
    return withoutEmpty(Structs.with(normal, "policy", policy), "policy");
  }

  private static String hostKey(Value host) {
    return host.get("endpoint").get("address").toString() + host.get("endpoint_name").text();
  }

  private static Value host(Value host) {
    Value endpoint = Structs.without(host.get("endpoint"), "health_check_config");
    Value normal = Structs.with(Structs.without(host, "health_status"), "endpoint", endpoint);
    return withoutEmpty(
        withoutDefault(normal, "load_balancing_weight", DEFAULT_WEIGHT), "metadata");
  }

  /** The sort is stable, since Envoy keeps the first of two hosts with one address. */
  private static <T> Value sorted(
      List<T> items, Function<T, String> key, Function<T, Value> normal) {
    if (items.size() < 2) {
      return items.isEmpty() ? Value.ABSENT : new Value.Items(List.of(normal.apply(items.get(0))));
    }
    List<Keyed<T>> keyed = new ArrayList<>(items.size());
    for (T item : items) {
      keyed.add(new Keyed<>(key.apply(item), item));
    }
    keyed.sort(Comparator.comparing(Keyed::key));
    List<Value> values = new ArrayList<>(items.size());
    for (Keyed<T> each : keyed) {
      values.add(normal.apply(each.item()));
    }
    return new Value.Items(values);
  }

  private static Value withoutDefault(Value struct, String field, long standard) {
    return struct.get(field).numberOr(-1) == standard ? Structs.without(struct, field) : struct;
  }

  private static Value withoutEmpty(Value struct, String field) {
    return struct.get(field).equals(Struct.EMPTY) ? Structs.without(struct, field) : struct;
  }
}
