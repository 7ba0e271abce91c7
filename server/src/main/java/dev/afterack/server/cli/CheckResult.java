package dev.afterack.server.cli;

import dev.afterack.collector.saved.SavedFiles;
import dev.afterack.collector.saved.SavedProxy;
import dev.afterack.model.Assessment;
import dev.afterack.model.ResourceState;
import dev.afterack.model.Verdict;
import dev.afterack.server.fleet.Watched;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} found.
 *
 * @param unread why each control plane or targets file that gave no answer gave none
 * @param files null for live sources
 */
record CheckResult(List<Watched> proxies, List<String> unread, @Nullable SavedFiles files) {
  CheckResult(List<Watched> proxies, List<String> unread) {
    this(proxies, unread, null);
  }

  /** The sections and pages that each saved proxy lacks, by its id. */
  Map<String, List<String>> skipped() {
    return files == null
        ? Map.of()
        : files.proxies().stream().collect(Collectors.toMap(SavedProxy::id, SavedProxy::skipped));
  }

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
