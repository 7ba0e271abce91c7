package dev.afterack.collector.saved;

import dev.afterack.collector.wire.ConfigDump;
import dev.afterack.collector.wire.ServerInfo;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Dumped;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.Intended;
import dev.afterack.model.evidence.Intent;
import dev.afterack.model.evidence.ListenerError;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins the pages of one proxy into the evidence that a poll would have given. */
final class ProxyPages {
  private static final List<ServerState> STATES_BY_GAUGE =
      List.of(
          ServerState.LIVE,
          ServerState.DRAINING,
          ServerState.PRE_INITIALIZING,
          ServerState.INITIALIZING);

  private final List<Page> pages;
  private final ConfigDump.@Nullable Bootstrap bootstrap;
  private final @Nullable ServerInfo info;
  private final @Nullable Stats stats;
  private final @Nullable Map<String, List<Host>> hosts;
  private final JoinedDumps dumps;

  ProxyPages(List<Page> pages) {
    this.pages = pages;
    bootstrap =
        pages.stream().map(Page::bootstrap).filter(Objects::nonNull).findFirst().orElse(null);
    info = all(Page.Info.class).map(Page.Info::info).findFirst().orElse(null);
    hosts =
        pages.stream()
            // The text form spells unknown health as healthy, so JSON comes first.
            .sorted(Comparator.comparing(Page::kind))
            .flatMap(
                page ->
                    page.body() instanceof Page.Hosts read
                        ? Stream.of(read.byCluster())
                        : Stream.empty())
            .findFirst()
            .orElse(null);
    dumps = new JoinedDumps(all(Page.Dump.class).toList(), hosts);
    stats =
        all(Page.Readings.class)
            .min(
                Comparator.comparing((Page.Readings page) -> !page.whole())
                    .thenComparing(Page.Readings::form))
            .map(this::stats)
            .orElse(null);
  }

  private <T> Stream<T> all(Class<T> kind) {
    return pages.stream().map(Page::body).filter(kind::isInstance).map(kind::cast);
  }

  private Stats stats(Page.Readings page) {
    Map<String, Long> numbers = page.values().numbers();
    if (page.form() == Page.Readings.Form.PROMETHEUS) {
      numbers =
          DottedNames.withClusters(
              numbers, dumps.entries().getOrDefault(ResourceType.CLUSTER, List.of()));
    }
    Stats stats = Stats.of(numbers, page.values().texts());
    return page.whole() ? stats : stats.asExcerpt();
  }

  /** Empty if no page gives it. */
  String nodeId() {
    return given(ServerInfo::nodeId, ConfigDump.Bootstrap::nodeId);
  }

  /** The node's id, or else where it was found. */
  String name() {
    return nodeId().isEmpty() ? place() : nodeId();
  }

  String place() {
    Page first = pages.get(0);
    return first.at().isEmpty() ? first.file() : first.at();
  }

  List<Page> pages() {
    return pages;
  }

  /** {@code /server_info} wins, since flags can override the bootstrap's node. */
  private String given(
      Function<ServerInfo, String> byInfo, Function<ConfigDump.Bootstrap, String> byBootstrap) {
    String text = info == null ? "" : byInfo.apply(info);
    return text.isEmpty() && bootstrap != null ? byBootstrap.apply(bootstrap) : text;
  }

  SavedProxy toProxy(String id, @Nullable Intent intent) {
    Instant now = Collections.max(List.of(newestTime(), newestTime(intent)));
    EnvoyProcess process =
        new EnvoyProcess(
            nodeId(),
            given(ServerInfo::nodeCluster, ConfigDump.Bootstrap::nodeCluster),
            given(ServerInfo::version, ConfigDump.Bootstrap::version),
            Objects.requireNonNullElse(startedAt(), Instant.EPOCH),
            info != null ? info.concurrency() : (int) stat("server.concurrency", 0),
            info == null ? null : info.drainTime(),
            info != null ? info.restartEpoch() : (int) stat("server.hot_restart_epoch", 0),
            bootstrap == null ? null : bootstrap.content());
    Optional<Page.Certs> certs = all(Page.Certs.class).findFirst();
    Lacks lacks = new Lacks();
    lacks.ofDumps(dumps, bootstrap != null);
    lacks.ofPages(stats, hosts != null, certs.isPresent(), info != null);
    AdminEvidence admin =
        new AdminEvidence(
            now,
            process,
            state(),
            dumps.entries(),
            dumps.listenerErrors(),
            stats,
            hosts,
            hosts == null ? null : now,
            certs.map(Page.Certs::contexts).orElse(null),
            all(Page.Init.class).map(Page.Init::targets).findFirst().orElse(Map.of()),
            Set.of(),
            lacks.blindSpots());
    Feed<Intent> csds = intent == null ? Feed.none() : Feed.of(readAt(now, intent));
    Evidence evidence =
        new Evidence(Feed.of(admin), csds, true, dumps.excerpts(), dumps.maybeWarming());
    return new SavedProxy(
        id,
        labels(process.nodeCluster()),
        null,
        List.of(new SavedProxy.Look(now, evidence)),
        lacks.skipped());
  }

  /** A node that only a CSDS answer speaks of. */
  static SavedProxy ofNode(String id, Intent intent) {
    Instant now = newestTime(intent);
    Evidence evidence = new Evidence(Feed.none(), Feed.of(readAt(now, intent)), true);
    return new SavedProxy(
        id,
        labels(intent.nodeCluster()),
        null,
        List.of(new SavedProxy.Look(now, evidence)),
        List.of("/config_dump", "/stats", "/clusters", "/certs", "/server_info"));
  }

  private static Map<String, String> labels(String cluster) {
    return cluster.isEmpty() ? Map.of() : Map.of("cluster", cluster);
  }

  private static Intent readAt(Instant now, Intent intent) {
    return new Intent(
        now, intent.nodeId(), intent.nodeCluster(), true, intent.resources(), intent.types());
  }

  private long stat(String name, long fallback) {
    return stats != null && stats.has(name) ? stats.value(name) : fallback;
  }

  private ServerState state() {
    long gauge = stat("server.state", -1);
    ServerState byStats =
        gauge >= 0 && gauge < STATES_BY_GAUGE.size()
            ? STATES_BY_GAUGE.get((int) gauge)
            : ServerState.UNKNOWN;
    return all(Page.Ready.class)
        .map(Page.Ready::state)
        .findFirst()
        .orElse(info == null ? byStats : info.state());
  }

  private @Nullable Instant startedAt() {
    return bootstrap == null ? null : bootstrap.loadedAt();
  }

  /** The latest time that the pages are known to be no older than; the epoch if they give none. */
  private Instant newestTime() {
    Instant start = startedAt();
    long uptime = Math.max(info == null ? 0 : info.uptime().toSeconds(), stat("server.uptime", 0));
    return newest(
        Stream.of(
                Stream.ofNullable(
                    start == null ? null : start.plusSeconds(Math.min(uptime, Integer.MAX_VALUE))),
                all(Page.Certs.class).map(Page.Certs::savedAfter),
                dumps.entries().values().stream().flatMap(List::stream).map(Dumped::updatedAt),
                dumps.listenerErrors().stream().map(ListenerError::at))
            .flatMap(times -> times));
  }

  static Instant newestTime(@Nullable Intent intent) {
    return intent == null
        ? Instant.EPOCH
        : newest(intent.resources().values().stream().map(Intended::sentAt));
  }

  private static Instant newest(Stream<Instant> times) {
    return times.filter(Objects::nonNull).max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
  }
}
