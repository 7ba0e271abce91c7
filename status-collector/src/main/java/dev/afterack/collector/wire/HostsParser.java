package dev.afterack.collector.wire;

import com.google.common.cache.Cache;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.hash.HashCode;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Host;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads {@code /clusters?format=json}. */
final class HostsParser extends JsonAnswer<Map<String, List<Host>>> {
  private static final Interner<String> STRINGS = Interners.newWeakInterner();
  private static final Interner<List<Host>> LISTS = Interners.newWeakInterner();

  private static final int BYTES_PER_HOST = 160;
  private static final int BYTES_PER_FLAG = 64;

  private final Cache<HashCode, Map.Entry<String, List<Host>>> seen;
  private final Map<String, List<Host>> hosts = new HashMap<>();

  HostsParser(Cache<HashCode, Map.Entry<String, List<Host>>> seen) {
    super("cluster_statuses", 1);
    this.seen = seen;
  }

  static Map.Entry<String, List<Host>> shared(String cluster, List<Host> hosts) {
    return Map.entry(STRINGS.intern(cluster), LISTS.intern(List.copyOf(hosts)));
  }

  static String shared(String text) {
    return STRINGS.intern(Names.checked(text));
  }

  @Override
  void take(String field, Json piece) {
    HashCode key = piece.hash(field);
    Map.Entry<String, List<Host>> cluster = seen.getIfPresent(key);
    if (cluster == null) {
      cluster =
          shared(
              Names.checked(piece.get("name").text()),
              piece.all("host_statuses").stream().map(HostsParser::host).toList());
      footprint().add(cluster.getValue().stream().mapToLong(HostsParser::weight).sum());
      seen.put(key, cluster);
    }
    hosts.put(cluster.getKey(), cluster.getValue());
  }

  private static long weight(Host host) {
    return BYTES_PER_HOST
        + host.address().length()
        + host.edsHealth().length()
        + host.flags().stream().mapToLong(flag -> BYTES_PER_FLAG + flag.length()).sum();
  }

  private static Host host(Json status) {
    Value tree = status.tree();
    // Tools that save this page may respell its fields.
    Value host = tree.has("healthStatus") ? inSnakeCase(tree) : tree;
    Value health = host.get("health_status");
    Map<String, Long> counters = new HashMap<>();
    for (Value stat : host.get("stats").items()) {
      counters.put(stat.get("name").text(), stat.get("value").numberOr(0));
    }
    return new Host(
        shared(Addresses.of(host.get("address"))),
        (int) host.get("priority").numberOr(0),
        shared(health.get("eds_health_status").textOr("UNKNOWN")),
        health.fields().stream()
            .filter(flag -> health.get(flag).isTrue())
            .collect(Collectors.toUnmodifiableSet()),
        counters.getOrDefault("cx_connect_fail", 0L),
        counters.getOrDefault("cx_total", 0L),
        counters.getOrDefault("rq_success", 0L),
        counters.getOrDefault("rq_error", 0L),
        counters.getOrDefault("rq_active", 0L));
  }

  private static Value inSnakeCase(Value value) {
    if (!(value instanceof Struct struct)) {
      return value;
    }
    Map<String, Value> fields = new HashMap<>();
    struct.forEach((name, field) -> fields.put(JsonSplitter.snakeCase(name), inSnakeCase(field)));
    return Struct.of(fields);
  }

  @Override
  Map<String, List<Host>> result() {
    return Map.copyOf(hosts);
  }
}
