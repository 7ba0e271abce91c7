package dev.afterack.model.check;

import dev.afterack.model.FindingCode;
import java.util.List;

/** Looks for one kind of fault on one proxy. A rule holds no state: latches go in {@link Notes}. */
public interface Rule {
  FindingCode code();

  /**
   * The stats that it reads, as RE2 patterns that match part of a dotted name. The collector
   * fetches no others.
   */
  default List<String> stats() {
    return List.of();
  }

  void check(Scene scene, Report report);
}
