package dev.afterack.collector.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.afterack.collector.wire.ServerInfo;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.ResourceType;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.ServerState;
import dev.afterack.model.evidence.Stats;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One attempt to bring the mirror of an Envoy process up to date. */
final class Poll {
  /**
   * Why a poll runs.
   *
   * @param slowTimer whether it is time to read what has no signal
   * @param demanded whether somebody waits for it, and so must not be given old parts
   */
  record Occasion(Instant readAt, boolean slowTimer, boolean demanded) {}

  private static final List<ServerState> STATES_BY_GAUGE =
      List.of(
          ServerState.LIVE,
          ServerState.DRAINING,
          ServerState.PRE_INITIALIZING,
          ServerState.INITIALIZING);
  private static final List<String> CLUSTER_COUNTS =
      List.of("cluster_manager.cluster_added", "cluster_manager.cluster_removed");

  private static final Set<Part> PARTS_OF_CLUSTERS =
      EnumSet.of(Part.CLUSTERS, Part.ENDPOINT_SETS, Part.HOSTS);

  /** An answer's date is in whole seconds, and may be some seconds old when it is read. */
  private static final Duration CLOCKS_AGREE = Duration.ofSeconds(10);

  private final Pages pages;
  private final Mirror mirror;
  private final Occasion occasion;
  private final StatsReader statsReader;
  private final Set<Part> changed = EnumSet.noneOf(Part.class);
  private final Set<ResourceType> unsettled = new HashSet<>();

  /** The stats that were read before the mirror's clusters; null if there were none. */
  private @Nullable Stats statsOfClusters;

  Poll(Pages pages, Mirror mirror, Occasion occasion) {
    this.pages = pages;
    this.mirror = mirror;
    this.occasion = occasion;
    this.statsReader = new StatsReader(pages, mirror);
  }

  CompletableFuture<AdminEvidence> run() {
    Work work = new Work().add(mirror.owed).add(Coverage.everyPoll(mirror));
    statsOfClusters = mirror.owed.has(Part.CLUSTERS) ? null : mirror.stats;
    mirror.owed = new Work();
    if (occasion.slowTimer()) {
      work.add(Coverage.onSlowTimer(mirror));
    }
    if (occasion.demanded()) {
      work.add(mirror.blind);
    }
    boolean byType = statsReader.paysToReadByType();
    return readState()
        .thenCompose(
            state ->
                (byType ? statsReader.byType() : statsReader.atOnce())
                    .thenApply(this::putStats)
                    .thenCompose(
                        moved -> {
                          ServerState current = state.orElseGet(this::stateFromStats);
                          if (current != mirror.state) {
                            mirror.state = current;
                            work.add(Part.values());
                          }
                          if (occasion.slowTimer()) {
                            addRestlessHosts(work);
                          }
                          return settle(work.add(moved), byType ? moved : new Work(), false);
                        }));
  }

  private void addRestlessHosts(Work work) {
    Optional<List<String>> restless = Coverage.restlessClusters(mirror);
    if (restless.isEmpty() || mirror.hosts == null) {
      work.add(Part.HOSTS);
    } else {
      restless.get().forEach(cluster -> work.addCluster(Part.HOSTS, cluster));
      // The others are known to be as they were.
      mirror.hostsReadAt = occasion.readAt();
    }
  }

  private CompletableFuture<Optional<ServerState>> readState() {
    return Pages.either(
        pages.ready(),
        () ->
            pages
                .get(AdminPaths.SERVER_INFO, pages.parsers().serverInfo())
                .thenApply(info -> info.map(ServerInfo::state)));
  }

  /** The last resort, since the gauge lags by one flush of the stats. */
  private ServerState stateFromStats() {
    Stats stats = mirror.stats;
    long gauge = stats != null && stats.has("server.state") ? stats.value("server.state") : -1;
    return gauge >= 0 && gauge < STATES_BY_GAUGE.size()
        ? STATES_BY_GAUGE.get((int) gauge)
        : ServerState.UNKNOWN;
  }

  /** Puts fresh stats in the mirror, and gives the work that their movement calls for. */
  private Work putStats(Optional<Stats> answer) {
    Stats before = mirror.stats;
    Stats after = answer.orElse(null);
    if (!Objects.equals(before, after)) {
      mirror.stats = after;
    }
    // Which signals are hidden must be known before their stand-in is judged.
    if (!changed.isEmpty() || before == null || after == null) {
      findHidden();
    }
    return Signals.between(before, after, mirror);
  }

  private void findHidden() {
    mirror.hidden = Coverage.hidden(mirror);
    mirror.blind = Coverage.blind(mirror);
  }

  /**
   * Reads the work, then makes sure that the stats and the dumps belong together.
   *
   * @param torn the updates that may have come between the gauges and the counters
   */
  private CompletableFuture<AdminEvidence> settle(Work work, Work torn, boolean isRetry) {
    Round round = new Round(pages, mirror, work, occasion.readAt(), hasSameClusterNames());
    statsOfClusters = mirror.stats;
    return round
        .run()
        .thenCompose(
            changedNow -> {
              if (changedNow.isEmpty() && torn.isEmpty()) {
                // The stats at hand were read between two equal readings of everything else.
                return completedFuture(finish());
              }
              changed.addAll(changedNow);
              boolean narrow = round.changedOnlyNamedClusters() && !torn.hasAnyWhole();
              return (narrow ? confirm(work.clusters()) : completedFuture(false))
                  .thenCompose(
                      confirmed ->
                          confirmed
                              ? completedFuture(finish())
                              : statsReader
                                  .atOnce()
                                  .thenApply(this::putStats)
                                  .thenCompose(moved -> afterChange(changedNow, moved, isRetry)));
            });
  }

  /**
   * If these clusters' signals still stand, what was read of them was already so when the stats at
   * hand were read. Whatever has happened to others since is the next poll's news.
   */
  private CompletableFuture<Boolean> confirm(Set<String> clusters) {
    findHidden();
    Stats stats = mirror.stats;
    if (stats == null || !Collections.disjoint(mirror.hidden, PARTS_OF_CLUSTERS)) {
      return completedFuture(false);
    }
    mirror.stats = stats.withTexts(mirror.versions);
    return statsReader.haveRested(clusters);
  }

  private CompletableFuture<AdminEvidence> afterChange(
      Set<Part> changedNow, Work moved, boolean isRetry) {
    // Where no signal tells of a change, only a second reading shows that the parts fit together.
    Set<Part> blind = mirror.blind;
    List<Part> changedBlind =
        changedNow.stream().filter(Part::isDump).filter(blind::contains).toList();
    if (!changedBlind.isEmpty()) {
      moved.add(isRetry ? changedBlind : blind);
    }
    if (!isRetry && !moved.types().isEmpty()) {
      return settle(moved, new Work(), true);
    }
    mirror.owed.add(moved);
    unsettled.addAll(moved.types());
    return completedFuture(finish());
  }

  private boolean hasSameClusterNames() {
    Stats before = statsOfClusters;
    Stats now = mirror.stats;
    return before != null
        && now != null
        && Coverage.countsClusters(mirror)
        && CLUSTER_COUNTS.stream().allMatch(name -> before.value(name) == now.value(name));
  }

  private void followClock(Duration lead) {
    if (lead.abs().compareTo(CLOCKS_AGREE) < 0) {
      mirror.clockLead = Duration.ZERO;
    } else if (lead.minus(mirror.clockLead).abs().compareTo(CLOCKS_AGREE) >= 0) {
      mirror.clockLead = lead;
    }
  }

  private AdminEvidence finish() {
    // Workers let go of what was replaced a moment later, and no stat tells.
    if (changed.contains(Part.LISTENERS)
        || changed.contains(Part.CLUSTERS)
        || changed.contains(Part.SECRETS)) {
      mirror.owed.add(Part.CERTS);
    }
    followClock(pages.clockLead());
    List<BlindSpot> gaps = Gaps.of(mirror, pages);
    mirror.gaps = gaps.equals(mirror.gaps) ? mirror.gaps : gaps;
    return mirror.evidence(occasion.readAt(), Set.copyOf(unsettled));
  }
}
