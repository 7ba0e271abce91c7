package dev.afterack.server.history;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Records when this replica runs, so that the time when none did is known, also after a kill. */
final class Heartbeat {
  static final Duration PERIOD = Duration.ofSeconds(10);

  /** A longer silence, as of a suspended process, ends the run and begins another. */
  private static final Duration SILENCE = PERIOD.multipliedBy(3);

  record Run(Instant from, Instant to) {}

  private final String replica = UUID.randomUUID().toString();
  private volatile @Nullable Run current;

  void beat(Handle sql, Instant now) {
    Run last = current;
    Run run = new Run(last != null && continues(last, now) ? last.from() : now, now);
    OffsetDateTime from = Columns.time(run.from());
    sql.execute("DELETE FROM heartbeat WHERE replica = ? AND started_at = ?", replica, from);
    sql.execute(
        "INSERT INTO heartbeat (replica, started_at, beat_at) VALUES (?, ?, ?)",
        replica,
        from,
        Columns.time(now));
    current = run;
  }

  /** Those of all replicas, by their start. This replica's reaches to now. */
  List<Run> runs(Handle sql, Instant now) {
    List<Run> runs =
        new ArrayList<>(
            sql.createQuery("SELECT started_at, beat_at FROM heartbeat")
                .map((row, context) -> new Run(Columns.instant(row, 1), Columns.instant(row, 2)))
                .list());
    Run own = current;
    if (own != null && continues(own, now)) {
      // Rounded as its row is, or a sliver between the two would be a gap.
      runs.add(new Run(Columns.time(own.from()).toInstant(), now));
    }
    runs.sort(Comparator.comparing(Run::from));
    return runs;
  }

  /** The newest of the old runs stays, to tell expired history from none. */
  static void expire(Handle sql, Instant cutoff) {
    sql.execute(
        "DELETE FROM heartbeat WHERE beat_at < (SELECT MAX(beat_at) FROM heartbeat WHERE beat_at < ?)",
        Columns.time(cutoff));
  }

  private static boolean continues(Run run, Instant now) {
    return Duration.between(run.to(), now).abs().compareTo(SILENCE) <= 0;
  }
}
