package dev.afterack.server.history;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceType;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reads the store in bulk, for timelines and charts. Methods block, and may throw {@link
 * StoreException}.
 */
public final class Past {
  /** The most transitions that one read takes in. */
  public static final int MAX_CHANGES = 50_000;

  /**
   * Transitions, oldest first.
   *
   * @param cutAt the time of the newest that was left out for their number; null if none was
   */
  public record Changes(List<Change> list, @Nullable Instant cutAt) {}

  private final Database database;
  private final HistoryLog log;
  private final Heartbeat heartbeat;
  private final LastGoods lastGoods;
  private final Clock clock;
  private final Duration retention;

  Past(
      Database database,
      HistoryLog log,
      Heartbeat heartbeat,
      LastGoods lastGoods,
      Clock clock,
      Duration retention) {
    this.database = database;
    this.log = log;
    this.heartbeat = heartbeat;
    this.lastGoods = lastGoods;
    this.clock = clock;
    this.retention = retention;
  }

  public Instant now() {
    return clock.instant();
  }

  /** The newest that pass the filters, whatever the query's limit and cursor. */
  public Changes changes(HistoryQuery query) {
    List<Change> list =
        new ArrayList<>(
            database.read(
                sql -> TransitionTable.changes(sql, query, log.durableId(), MAX_CHANGES + 1)));
    Instant cutAt = list.size() > MAX_CHANGES ? list.remove(MAX_CHANGES).at() : null;
    Collections.reverse(list);
    return new Changes(list, cutAt);
  }

  /** Each proxy's newest that passes the filters. */
  public List<Change> lastChanges(HistoryQuery query) {
    return database.read(sql -> TransitionTable.lastChanges(sql, query));
  }

  /** Empty if it has expired, or only a newer version can read it. */
  public Optional<HistoryEntry> entry(long id) {
    return log.read(id - 1, id, 1).stream()
        .flatMap(row -> Stream.ofNullable(row.entry()))
        .findFirst();
  }

  /** The last contents before these that were in effect on the proxy, if they are kept. */
  public Optional<LastGood> lastGood(String proxyId, ResourceKey key) {
    return key.type() == ResourceType.ENDPOINTS
        ? lastGoods.ofEndpoints(proxyId, key)
        : database.read(sql -> LastGoodTable.find(sql, proxyId, key));
  }

  /** The stored last goods of these proxies, by id. */
  public Map<String, LastGood.Pointer> lastGoodPointers(Set<String> proxyIds, ResourceKey key) {
    return database.read(sql -> LastGoodTable.pointers(sql, proxyIds, key));
  }

  /** When the first run or transition was. */
  public Instant beginning() {
    return database.read(sql -> beginning(sql, heartbeat.runs(sql, now())));
  }

  /** The gaps within a range, cut to it, by their start. */
  public List<Gap> gaps(Instant since, Instant until) {
    List<Gap> gaps = database.read(sql -> allGaps(sql, since));
    return gaps.stream()
        .filter(gap -> gap.to().isAfter(since) && gap.from().isBefore(until))
        .map(
            gap ->
                new Gap(
                    later(gap.from(), since),
                    gap.to().isBefore(until) ? gap.to() : until,
                    gap.reason()))
        .sorted(Comparator.comparing(Gap::from))
        .toList();
  }

  private List<Gap> allGaps(Handle sql, Instant since) {
    Instant now = now();
    List<Heartbeat.Run> runs = heartbeat.runs(sql, now);
    Instant beginning = beginning(sql, runs);
    Instant cutoff = now.minus(retention);
    List<Gap> gaps = new ArrayList<>(TransitionTable.drops(sql, since));
    gaps.add(
        beginning.isBefore(cutoff)
            ? new Gap(Instant.MIN, cutoff, Gap.Reason.EXPIRED)
            : new Gap(Instant.MIN, beginning, Gap.Reason.UNRECORDED));
    Instant covered = runs.isEmpty() ? now : later(runs.get(0).from(), cutoff);
    for (Heartbeat.Run run : runs) {
      if (run.from().isAfter(covered)) {
        gaps.add(new Gap(covered, run.from(), Gap.Reason.NOT_RUNNING));
      }
      covered = later(covered, run.to());
    }
    if (covered.isBefore(now)) {
      gaps.add(new Gap(covered, now, Gap.Reason.NOT_RUNNING));
    }
    return gaps;
  }

  private Instant beginning(Handle sql, List<Heartbeat.Run> runs) {
    Instant firstRun = runs.isEmpty() ? now() : runs.get(0).from();
    return TransitionTable.earliest(sql).filter(firstRun::isAfter).orElse(firstRun);
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
