package dev.afterack.collector.saved;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.ServerInfo;
import dev.afterack.collector.wire.StatValues;
import dev.afterack.collector.wire.Times;
import dev.afterack.model.content.Struct;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.TlsContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON pages other than dumps and CSDS answers, which the live parsers read as they are. */
final class SmallPages {
  /** Older Envoys let the days of an expired certificate wrap round. */
  private static final long MAX_DAYS = 365_000;

  private final PageSink sink;
  private @Nullable AnswerParser<Map<String, List<Host>>> hosts;
  private @Nullable AnswerParser<List<TlsContext>> certs;
  private long addedViaApi;
  private Instant savedAfter = Instant.EPOCH;
  private boolean sawStats;
  private boolean sawHistograms;
  private final Map<String, Long> numbers = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();

  SmallPages(PageSink sink) {
    this.sink = sink;
  }

  static boolean isClusterStatus(Value item) {
    return Stream.of("host_statuses", "added_via_api", "observability_name").anyMatch(item::has);
  }

  void addCluster(Value status) {
    addedViaApi += inSnakeCase(status).get("added_via_api").isTrue() ? 1 : 0;
    hosts = add(hosts, sink.parsers::hosts, "cluster_statuses", status);
  }

  void addCertificates(Value spelled) {
    Value context = inSnakeCase(spelled);
    // Istio's ztunnel has such a list too, by identity.
    if (context.has("identity") || !(context.has("ca_cert") || context.has("cert_chain"))) {
      return;
    }
    certs = add(certs, sink.parsers::certs, "certificates", context);
    Stream.of("ca_cert", "cert_chain")
        .flatMap(field -> context.get(field).items().stream())
        .forEach(certificate -> noteAge(inSnakeCase(certificate)));
  }

  private void noteAge(Value certificate) {
    long days = certificate.get("days_until_expiration").numberOr(-1);
    Instant expiry = Times.parse(certificate.get("expiration_time").text());
    if (days >= 0 && days < MAX_DAYS && expiry != null && expiry.isAfter(Instant.EPOCH)) {
      Instant earliest = expiry.minus(Duration.ofDays(days + 1));
      savedAfter = earliest.isAfter(savedAfter) ? earliest : savedAfter;
    }
  }

  void addStat(Value stat) {
    String name = stat.get("name").text();
    Value value = stat.get("value");
    sawHistograms |= stat.has("histograms");
    if (name.indexOf('.') > 0 && value instanceof Value.Numeral number) {
      numbers.put(name, (long) number.value());
    } else if (name.indexOf('.') > 0 && value instanceof Value.Text) {
      texts.put(name, value.text());
    }
    sawStats |= !numbers.isEmpty() || !texts.isEmpty();
    sink.begun |= sawStats;
  }

  /** An empty list still says that there are none. */
  void addNoCertificates() {
    certs = add(certs, sink.parsers::certs, "certificates", Value.ABSENT);
  }

  private <T> AnswerParser<T> add(
      @Nullable AnswerParser<T> open, Supplier<AnswerParser<T>> fresh, String list, Value entry) {
    AnswerParser<T> parser = open == null ? fresh.get() : open;
    PageSink.feed(parser, (open == null ? "{\"" + list + "\":[" : ",") + entry);
    sink.begun = true;
    return parser;
  }

  void end(String at) {
    if (hosts != null) {
      hosts(sink, at, "clusters", PageSink.parse(hosts, "]}"), addedViaApi);
    }
    if (certs != null) {
      List<TlsContext> contexts = PageSink.parse(certs, "]}");
      sink.add(
          at,
          "certs",
          Map.of("tls_contexts", contexts.size()),
          new Page.Certs(contexts, savedAfter));
    }
    if (sawStats) {
      StatValues values = new StatValues(numbers, texts);
      sink.add(
          at,
          "stats_json",
          TextStats.counts(values),
          new Page.Readings(
              values, sawHistograms && TextStats.hasEveryKind(values), Page.Readings.Form.JSON));
    }
  }

  static void hosts(
      PageSink sink, String at, String kind, Map<String, List<Host>> clusters, long addedViaApi) {
    List<Host> all = clusters.values().stream().flatMap(List::stream).toList();
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("clusters", clusters.size());
    counts.put("added_via_api", addedViaApi);
    counts.put("hosts", all.size());
    counts.put("eds_health", tally(all.stream().map(Host::edsHealth)));
    counts.put("health_flags", tally(all.stream().flatMap(host -> host.flags().stream())));
    sink.add(at, kind, counts, new Page.Hosts(clusters));
  }

  static Map<String, Long> tally(Stream<String> words) {
    return words.collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()));
  }

  static boolean isServerInfo(Value object) {
    return object.has("uptime_current_epoch")
        || (object.has("state") && object.get("version").text().matches("\\p{XDigit}+/\\d+\\..*"));
  }

  static void serverInfo(PageSink sink, String at, Map<String, Value> given) {
    Map<String, Value> fields = new HashMap<>(given);
    // Printers other than Envoy's leave defaults out.
    String state = fields.getOrDefault("state", Value.ABSENT).textOr("LIVE");
    fields.put("state", new Value.Text(state.toUpperCase(Locale.ROOT)));
    fields.putIfAbsent("uptime_current_epoch", new Value.Text("0s"));
    ServerInfo info = PageSink.parse(sink.parsers.serverInfo(), Struct.of(fields).toString());
    sink.add(at, "server_info", Map.of("state", state), new Page.Info(info));
  }

  static void initDump(PageSink sink, String at, Value page) {
    Map<String, List<String>> targets = PageSink.parse(sink.parsers.initTargets(), page.toString());
    int count = targets.values().stream().mapToInt(List::size).sum();
    sink.add(at, "init_dump", Map.of("unready_targets", count), new Page.Init(targets));
  }

  /** Changes the outermost keys only. */
  static Value inSnakeCase(Value message) {
    Map<String, Value> fields = new HashMap<>();
    message.fields().forEach(key -> fields.put(Respelling.snakeCase(key), message.get(key)));
    return Struct.of(fields);
  }
}
