package dev.afterack.server.cli;

import dev.afterack.model.Assessment;
import dev.afterack.server.fleet.Watched;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the proxies that {@code check} reads again. One that never settles is given up on. */
final class SecondLooks {
  static final int MAX_READS = 5;
  static final int COUNTER_READS = 2;

  private final Map<String, Set<Instant>> readsById = new HashMap<>();

  private final boolean always;
  private final int maxReads;

  SecondLooks() {
    this(false, MAX_READS);
  }

  private SecondLooks(boolean always, int maxReads) {
    this.always = always;
    this.maxReads = maxReads;
  }

  /** Takes all the reads that it may, since each brings one round of probes. */
  static SecondLooks forProbes() {
    return new SecondLooks(true, MAX_READS);
  }

  /**
   * One more read of every admin API, since a fault under traffic shows only as moving counters.
   */
  static SecondLooks forCounters() {
    return new SecondLooks(true, COUNTER_READS);
  }

  Set<String> wantedAmong(List<Watched> proxies) {
    return proxies.stream().filter(this::isWanted).map(Watched::id).collect(Collectors.toSet());
  }

  private boolean isWanted(Watched watched) {
    Assessment assessment = watched.assessment();
    Instant readAt = assessment.evidenceAt();
    boolean answers = watched.admin() == null || watched.admin().ok();
    if (!(always ? watched.admin() != null : assessment.wantsAnotherLook())
        || !answers
        || readAt == null) {
      return false;
    }
    // A read counts once both sources have caught up with it.
    Instant csds = assessment.csdsReadAt();
    Set<Instant> reads = readsById.computeIfAbsent(watched.id(), unused -> new HashSet<>());
    reads.add(csds != null && csds.isBefore(readAt) ? csds : readAt);
    return reads.size() < maxReads;
  }
}
