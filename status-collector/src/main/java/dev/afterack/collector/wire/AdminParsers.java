package dev.afterack.collector.wire;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import dev.afterack.collector.content.Contents;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.StatNames;
import dev.afterack.model.evidence.Stats;
import dev.afterack.model.evidence.TlsContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a parser for each page of the admin API. Share one instance in a fleet: it remembers the
 * entries that it has parsed before. It is thread-safe, and the parsers are not.
 */
public final class AdminParsers {
  private static final int MAX_REMEMBERED_HOSTS = 50_000;

  /** An entry's counters are among its bytes, so most entries are soon past. */
  private static final Duration HOSTS_REMEMBERED_FOR = Duration.ofMinutes(3);

  private volatile StatNames lastNames = Stats.EMPTY.names();
  private final SeenResources resources;
  private final Cache<HashCode, Map.Entry<String, List<Host>>> clusterStatuses;

  private final Cache<HashCode, TlsContext> tlsContexts =
      CacheBuilder.newBuilder().weakValues().build();

  public AdminParsers(Contents contents) {
    this(contents, Ticker.systemTicker());
  }

  AdminParsers(Contents contents, Ticker clock) {
    this.resources = new SeenResources(contents);
    this.clusterStatuses =
        CacheBuilder.newBuilder()
            .ticker(clock)
            .expireAfterAccess(HOSTS_REMEMBERED_FOR)
            .maximumWeight(MAX_REMEMBERED_HOSTS)
            .<HashCode, Map.Entry<String, List<Host>>>weigher(
                (key, cluster) -> 1 + cluster.getValue().size())
            .build();
  }

  /** For {@code /config_dump}, whole or masked, but not narrowed by {@code resource=}. */
  public AnswerParser<ConfigDump> configDump() {
    return configDump(EnumSet.allOf(ResourceType.class));
  }

  /** Skips all but these types. {@link ResourceType#PROXY} stands for the bootstrap's contents. */
  public AnswerParser<ConfigDump> configDump(Set<ResourceType> types) {
    return new ConfigDumpParser(resources, types);
  }

  /** For a dump that its reader has parsed already. */
  public DumpTrees configDumpFromTrees() {
    return new DumpTrees(new ConfigDumpParser(resources, EnumSet.allOf(ResourceType.class)));
  }

  /** For {@code /config_dump?resource=LIST&mask=last_updated}: the times, in Envoy's order. */
  public AnswerParser<List<Instant>> updateTimes() {
    List<Instant> times = new ArrayList<>();
    return new JsonAnswer<>("configs", 2) {
      @Override
      boolean wants(String field) {
        return field.equals("last_updated");
      }

      @Override
      void take(String field, Json piece) {
        times.add(Objects.requireNonNullElse(piece.time(), Instant.MIN));
      }

      @Override
      List<Instant> result() {
        return times;
      }
    };
  }

  /**
   * For the text form of {@code /stats}.
   *
   * @param expected the sorted names of an earlier answer, if any; it only saves work
   */
  public AnswerParser<StatValues> stats(Predicate<String> wanted, List<String> expected) {
    return new StatsParser(wanted, expected);
  }

  /** The counters and gauges of an answer that is much like the one before, with these texts. */
  public AnswerParser<Stats> statsAgain(Stats before, Map<String, String> texts) {
    // A proxy that is new most likely has the names of another.
    StatNames expected = before.names().size() > 0 ? before.names() : lastNames;
    return new RepeatedStatsParser(expected, texts, names -> lastNames = names);
  }

  /** For {@code /clusters?format=json}: the hosts of each cluster. */
  public AnswerParser<Map<String, List<Host>>> hosts() {
    return new HostsParser(clusterStatuses);
  }

  /** For plain {@code /clusters}, which spells EDS's {@code UNKNOWN} health as healthy. */
  public AnswerParser<Map<String, List<Host>>> hostsFromText() {
    return new HostsTextParser();
  }

  /** For {@code /certs}. */
  public AnswerParser<List<TlsContext>> certs() {
    return new CertsParser(tlsContexts);
  }

  /** For {@code /server_info}. */
  public AnswerParser<ServerInfo> serverInfo() {
    return ServerInfo.parser();
  }

  /** For {@code /init_dump}: what each init manager waits for. */
  public AnswerParser<Map<String, List<String>>> initTargets() {
    Map<String, List<String>> targets = new HashMap<>();
    return new JsonAnswer<>("unready_targets_dumps", 1) {
      @Override
      void take(String field, Json piece) {
        String manager = piece.kept().get("name").text();
        piece.all("target_names").forEach(target -> add(manager, target.text()));
      }

      private void add(String manager, String target) {
        targets.computeIfAbsent(manager, unused -> new ArrayList<>()).add(target);
      }

      @Override
      Map<String, List<String>> result() {
        targets.replaceAll((manager, names) -> names.stream().sorted().toList());
        return Map.copyOf(targets);
      }
    };
  }

  /** For {@code /ready}, whatever its status. Any other text is {@link ServerState#UNKNOWN}. */
  public AnswerParser<ServerState> ready() {
    return new LineAnswer<>() {
      private @Nullable ServerState state;

      @Override
      void take(String line) {
        if (state == null) {
          state = ServerInfo.stateNamed(line.strip());
        }
      }

      @Override
      ServerState result() {
        return state == null ? ServerState.UNKNOWN : state;
      }
    };
  }
}
