package dev.afterack.model;

import dev.afterack.model.analysis.Outages;
import dev.afterack.model.analysis.ProbePlan;
import dev.afterack.model.check.Notes;
import dev.afterack.model.check.Scene;
import dev.afterack.model.engine.Assessor;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.Probe;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The entry point: a pure function from evidence to conclusions. */
public final class HealthModel {
  private HealthModel() {}

  /**
   * Assesses one proxy. Call it for each new answer, and on a timer so that old evidence expires;
   * assessing the same evidence twice does no harm.
   *
   * @param memory from the previous outcome, {@link Memory#restored} or {@link Memory#EMPTY}
   */
  public static Outcome assess(Memory memory, Evidence evidence, Policy policy, Instant now) {
    return new Assessor(memory, evidence, policy, now).assess();
  }

  /** An RE2 pattern that matches part of the name of every stat that a rule reads. */
  public static String statFilter() {
    return Assessor.STAT_FILTER.pattern();
  }

  /** The further stats that the rules read of this process, whose names depend on its bootstrap. */
  public static List<String> statsOf(EnvoyProcess process) {
    return Outages.statsOf(process);
  }

  /** The connections worth making after a poll. Their results go into a later poll's evidence. */
  public static List<Probe> probes(AdminEvidence read, Policy policy) {
    Evidence evidence = Evidence.live(Feed.of(read), Feed.none());
    return ProbePlan.of(
            new Scene(
                evidence, null, new Notes(Map.of()), policy, Assessor.STAT_FILTER, read.readAt()))
        .all();
  }

  /** In place of {@link #statFilter} while probing. */
  public static String statFilterWithProbes() {
    return statFilter() + "|" + ProbePlan.STATS;
  }
}
