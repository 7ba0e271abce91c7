package dev.afterack.collector.content;

import com.google.common.base.Strings;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives an endpoint set one spelling. Envoy rebuilds its dump from live hosts, in an order of its
 * own, with their health and with defaults written out; none of that is a change of contents.
 */
final class EndpointSets {
  private static final String LOCALITIES = "endpoints";
  private static final String HOSTS = "lb_endpoints";
  private static final int DEFAULT_WEIGHT = 1;
  private static final int DEFAULT_OVERPROVISIONING = 140;

  private record Keyed(String key, Value value) {}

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
    List<Keyed> localities = new ArrayList<>();
    hostsByLocality.forEach(
        (locality, hosts) -> {
          if (!hosts.isEmpty() || locality.has("leds_cluster_locality_config")) {
            String priority = Strings.padStart(locality.get("priority").text(), 10, '0');
            Value group = Structs.with(locality, HOSTS, hosts(hosts));
            localities.add(new Keyed(priority + locality.get("locality") + locality, group));
          }
        });
    Value policy =
        withoutDefault(
            assignment.get("policy"), "overprovisioning_factor", DEFAULT_OVERPROVISIONING);
    Value normal = Structs.with(assignment, LOCALITIES, sorted(localities));
    return withoutEmpty(Structs.with(normal, "policy", policy), "policy");
  }

  private static Value hosts(List<Value> hosts) {
    List<Keyed> keyed = new ArrayList<>();
    for (Value host : hosts) {
      Value endpoint = Structs.without(host.get("endpoint"), "health_check_config");
      Value normal = Structs.with(Structs.without(host, "health_status"), "endpoint", endpoint);
      normal = withoutDefault(normal, "load_balancing_weight", DEFAULT_WEIGHT);
      keyed.add(
          new Keyed(
              endpoint.get("address") + host.get("endpoint_name").text(),
              withoutEmpty(normal, "metadata")));
    }
    return sorted(keyed);
  }

  /** The sort is stable, since Envoy keeps the first of two hosts with one address. */
  private static Value sorted(List<Keyed> items) {
    return items.isEmpty()
        ? Value.ABSENT
        : new Value.Items(
            items.stream().sorted(Comparator.comparing(Keyed::key)).map(Keyed::value).toList());
  }

  private static Value withoutDefault(Value struct, String field, long standard) {
    return struct.get(field).numberOr(-1) == standard ? Structs.without(struct, field) : struct;
  }

  private static Value withoutEmpty(Value struct, String field) {
    return struct.get(field).equals(Struct.EMPTY) ? Structs.without(struct, field) : struct;
  }
}
