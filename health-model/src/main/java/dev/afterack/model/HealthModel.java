package dev.afterack.model;

import dev.afterack.model.analysis.Outages;
import dev.afterack.model.engine.Assessor;
import dev.afterack.model.evidence.EnvoyProcess;
import dev.afterack.model.evidence.Evidence;
import java.time.Instant;
import java.util.List;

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
}
