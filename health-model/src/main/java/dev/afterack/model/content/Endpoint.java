package dev.afterack.model.content;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One endpoint of an assignment, by the fields that survive Envoy's rebuilding of it.
 *
 * @param metadata its {@code filter_metadata}
 */
public record Endpoint(String address, long priority, Value locality, long weight, Value metadata) {
  private static final Function<Value, List<Endpoint>> ALL = Endpoint::in;
  private static final Function<Value, Map<String, List<Endpoint>>> BY_ADDRESS =
      Endpoint::byAddress;
  private static final Function<Value, List<String>> REPEATED = Endpoint::repeated;

  /** All that an endpoint set lists, duplicates included. */
  public static List<Endpoint> in(Content assignment) {
    return assignment.derived(ALL);
  }

  /** All that a {@code ClusterLoadAssignment} lists, duplicates included. */
  public static List<Endpoint> in(Value assignment) {
    List<Endpoint> endpoints = new ArrayList<>();
    for (Value group : assignment.get("endpoints").items()) {
      for (Value host : group.get("lb_endpoints").items()) {
        endpoints.add(
            new Endpoint(
                address(host.at("endpoint", "address")),
                group.get("priority").numberOr(0),
                orEmpty(group.get("locality")),
                host.get("load_balancing_weight").numberOr(1),
                orEmpty(host.at("metadata", "filter_metadata"))));
      }
    }
    return List.copyOf(endpoints);
  }

  /** The addresses that an endpoint set lists more than once, sorted. */
  public static List<String> repeatedIn(Content assignment) {
    return assignment.derived(REPEATED);
  }

  /**
   * Whether the live set holds every intended address, each as it is intended. Of an address that
   * is listed twice Envoy keeps the first, and contents do not keep that order, so either will do.
   */
  public static boolean agree(Content intended, Content live) {
    Map<String, List<Endpoint>> wanted = intended.derived(BY_ADDRESS);
    return wanted.keySet().equals(live.derived(BY_ADDRESS).keySet())
        && in(live).stream()
            .allMatch(each -> wanted.getOrDefault(each.address, List.of()).contains(each));
  }

  /** How many endpoints the live set has beyond all that is intended; 0 if it differs otherwise. */
  public static int surplus(Content intended, Content live) {
    Map<String, List<Endpoint>> wanted = intended.derived(BY_ADDRESS);
    long asIntended =
        in(live).stream()
            .filter(each -> wanted.getOrDefault(each.address, List.of()).contains(each))
            .count();
    return asIntended == wanted.size() ? in(live).size() - wanted.size() : 0;
  }

  /** A host's address from {@code /clusters}, spelled as an endpoint's is. */
  public static String respelled(String hostAddress) {
    int end = hostAddress.indexOf(']');
    return hostAddress.startsWith("[") && end > 0
        ? "[" + expanded(hostAddress.substring(1, end)) + hostAddress.substring(end)
        : hostAddress;
  }

  private static Map<String, List<Endpoint>> byAddress(Value assignment) {
    return in(assignment).stream().collect(Collectors.groupingBy(Endpoint::address));
  }

  private static List<String> repeated(Value assignment) {
    return byAddress(assignment).entrySet().stream()
        .filter(listed -> listed.getValue().size() > 1)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private static Value orEmpty(Value value) {
    return value.isPresent() ? value : Struct.EMPTY;
  }

  private static String address(Value address) {
    Value socket = address.get("socket_address");
    if (!socket.isPresent()) {
      Value internal = address.get("envoy_internal_address");
      return address
          .at("pipe", "path")
          .textOr(
              "envoy://"
                  + internal.get("server_listener_name").text()
                  + "/"
                  + internal.get("endpoint_id").text());
    }
    String host = socket.get("address").text();
    return (host.contains(":") ? "[" + expanded(host) + "]" : host)
        + ":"
        + socket.get("port_value").numberOr(0);
  }

  /** One spelling for each IPv6 address, since Envoy respells what it was sent. */
  private static String expanded(String ipv6) {
    String[] halves = ipv6.toLowerCase(Locale.ROOT).split("::", -1);
    List<String> groups = new ArrayList<>(groups(halves[0]));
    List<String> tail = halves.length > 1 ? groups(halves[1]) : List.of();
    groups.addAll(Collections.nCopies(Math.max(0, 8 - groups.size() - tail.size()), "0"));
    groups.addAll(tail);
    return String.join(":", groups);
  }

  private static List<String> groups(String half) {
    return half.isEmpty()
        ? List.of()
        : Arrays.stream(half.split(":", -1))
            .map(group -> group.replaceFirst("^0+(?=.)", ""))
            .toList();
  }
}
