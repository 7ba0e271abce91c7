package dev.afterack.server.cli;

import dev.afterack.model.Assessment;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Verdict;
import dev.afterack.server.fleet.Watched;
import java.util.List;
import java.util.function.Predicate;

/**
 * What {@code check} found.
 *
 * @param unread why each control plane or targets file that gave no answer gave none
 */
record CheckResult(List<Watched> proxies, List<String> unread) {
  /** A known fault wins over what could not be told. */
  int exitCode(boolean strict) {
    if (any(a -> a.verdict() == Verdict.FAILING || (strict && a.verdict() == Verdict.WARNING))) {
      return ExitCode.FAILS;
    }
    boolean open = proxies.isEmpty() || !unread.isEmpty() || any(CheckResult::isUndecided);
    return open ? ExitCode.CANNOT_TELL : ExitCode.PASSES;
  }

  private boolean any(Predicate<Assessment> test) {
    return proxies.stream().map(Watched::assessment).anyMatch(test);
  }

  /** The verdict {@code warning} hides that something is pending. */
  private static boolean isUndecided(Assessment assessment) {
    return assessment.verdict() == Verdict.UNKNOWN
        || assessment.verdict() == Verdict.CONVERGING
        || hasPending(assessment);
  }

  static boolean hasPending(Assessment assessment) {
    return assessment.resources().values().stream()
        .anyMatch(resource -> resource.state() == ResourceState.PENDING);
  }
}
