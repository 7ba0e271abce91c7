package dev.afterack.collector.wire;

import com.google.common.base.Splitter;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Host;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads plain {@code /clusters}, for an Envoy that refuses every query. */
final class HostsTextParser extends LineAnswer<Map<String, List<Host>>> {
  /** One of these lines opens each cluster. Names and addresses may hold the separator too. */
  private static final Pattern OPENING =
      Pattern.compile("::(observability_name|default_priority::max_connections)::");

  private static final Map<String, String> EDS_HEALTH =
      Map.of(
          "failed_eds_health", "UNHEALTHY",
          "degraded_eds_health", "DEGRADED",
          "eds_status_draining", "DRAINING");
  private static final Map<String, String> JSON_NAMES =
      Map.of(
          "failed_active_hc", "failed_active_health_check",
          "degraded_active_hc", "failed_active_degraded_check");

  private static final Set<String> KEYS =
      Set.of(
          "health_flags",
          "priority",
          "cx_connect_fail",
          "cx_total",
          "rq_success",
          "rq_error",
          "rq_active");

  private final Map<String, List<Host>> hosts = new HashMap<>();
  private String cluster = "";
  private final Map<String, Map<String, String>> valuesByAddress = new LinkedHashMap<>();

  @Override
  void take(String line) {
    Matcher opening = OPENING.matcher(line);
    if (opening.find()) {
      endCluster();
      keep(opening.start());
      cluster = Names.checked(line.substring(0, opening.start()));
      return;
    }
    if (cluster.isEmpty() && !line.isBlank() && !line.contains("::")) {
      throw new MalformedAnswerException("it is not made of \"cluster::name::value\" lines");
    }
    int value = line.lastIndexOf("::");
    int key = line.lastIndexOf("::", value - 2);
    int address = cluster.length() + 2;
    if (key > address
        && line.startsWith(cluster + "::")
        && KEYS.contains(line.substring(key + 2, value))) {
      keep(line.length() - address);
      valuesByAddress
          .computeIfAbsent(line.substring(address, key), unused -> new HashMap<>())
          .put(line.substring(key + 2, value), line.substring(value + 2));
    }
  }

  private void endCluster() {
    List<Host> found = new ArrayList<>();
    valuesByAddress.forEach(
        (address, values) -> {
          String flags = values.get("health_flags");
          if (flags != null) {
            found.add(host(address, flags, values));
          }
        });
    valuesByAddress.clear();
    if (!cluster.isEmpty()) {
      Map.Entry<String, List<Host>> shared = HostsParser.shared(cluster, found);
      hosts.put(shared.getKey(), shared.getValue());
    }
  }

  private static Host host(String address, String flagList, Map<String, String> values) {
    String edsHealth = "HEALTHY";
    Set<String> flags = new HashSet<>();
    for (String flag : Splitter.on('/').omitEmptyStrings().split(flagList)) {
      if (EDS_HEALTH.containsKey(flag)) {
        edsHealth = EDS_HEALTH.getOrDefault(flag, edsHealth);
      } else if (!flag.equals("healthy")) {
        flags.add(JSON_NAMES.getOrDefault(flag, flag));
      }
    }
    return new Host(
        HostsParser.shared(address),
        (int) number(values, "priority"),
        edsHealth,
        Set.copyOf(flags),
        number(values, "cx_connect_fail"),
        number(values, "cx_total"),
        number(values, "rq_success"),
        number(values, "rq_error"),
        number(values, "rq_active"));
  }

  private static long number(Map<String, String> values, String key) {
    return new Value.Text(values.getOrDefault(key, "0")).numberOr(0);
  }

  @Override
  Map<String, List<Host>> result() {
    endCluster();
    return Map.copyOf(hosts);
  }
}
