package dev.afterack.alerts;

import dev.afterack.model.Finding;
import dev.afterack.model.Problem;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Transition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Writes one line when a problem first appears in the fleet, and one when it has left the last
 * proxy. Thread-safe; lines are handed over one at a time, in order.
 */
public final class ProblemLog {
  static final int MAX_REMEMBERED_CLEARINGS = 10_000;

  private final Consumer<String> lines;
  private final Map<String, Set<Problem>> byProxy = new HashMap<>();
  private final Map<Problem, Integer> holderCounts = new HashMap<>();

  /** Oldest first. After a restart many proxies clear what was never seen raised; one is told. */
  private final Set<Problem> reportedCleared = new LinkedHashSet<>();

  public ProblemLog(Consumer<String> lines) {
    this.lines = lines;
  }

  /** Takes one proxy's transitions; only those of findings count. */
  public synchronized void accept(String proxyId, List<Transition> transitions) {
    for (Transition transition : transitions) {
      if (transition.kind() != Transition.Kind.FINDING || transition.code() == null) {
        continue;
      }
      Problem problem = new Problem(transition.code(), transition.resource());
      if (transition.to() == null) {
        clear(problem, proxyId);
      } else if (hold(problem, proxyId)) {
        write(
            transition.to() + " " + name(problem) + " on " + proxyId + ": " + transition.message());
      }
    }
  }

  /**
   * Notes, without a line, the findings that a proxy had before a restart. Their problems are then
   * not announced again, and are cleared only when the last proxy is rid of them.
   */
  public synchronized void restore(String proxyId, List<Finding> findings) {
    findings.forEach(finding -> hold(finding.problem(), proxyId));
  }

  /** The proxy left the fleet, and its problems with it. */
  public synchronized void forget(String proxyId) {
    for (Problem problem : Objects.requireNonNullElse(byProxy.remove(proxyId), Set.<Problem>of())) {
      if (release(problem)) {
        end(problem, "gone " + name(problem) + ": " + proxyId + " is no longer watched");
      }
    }
  }

  /** Returns whether the problem is new to the fleet. */
  private boolean hold(Problem problem, String proxyId) {
    reportedCleared.remove(problem);
    return byProxy.computeIfAbsent(proxyId, unused -> new HashSet<>()).add(problem)
        && holderCounts.merge(problem, 1, Integer::sum) == 1;
  }

  /** Returns whether that was its last holder. */
  private boolean release(Problem problem) {
    return holderCounts.computeIfPresent(problem, (key, count) -> count > 1 ? count - 1 : null)
        == null;
  }

  private void clear(Problem problem, String proxyId) {
    Set<Problem> own = byProxy.get(proxyId);
    boolean last =
        holderCounts.containsKey(problem)
            ? own != null && own.remove(problem) && release(problem)
            : !reportedCleared.contains(problem);
    if (last) {
      end(problem, "cleared " + name(problem) + " on " + proxyId);
    }
  }

  private void end(Problem problem, String line) {

    reportedCleared.add(problem);
    if (reportedCleared.size() > MAX_REMEMBERED_CLEARINGS) {
      reportedCleared.remove(reportedCleared.iterator().next());
    }
    write(line);
  }

  private static String name(Problem problem) {
    return problem.resource().equals(ResourceKey.PROXY)
        ? problem.code().word()
        : problem.toString();
  }

  private void write(String line) {
    StringBuilder escaped = new StringBuilder();
    line.codePoints().forEach(c -> escaped.append(escape(c)));
    lines.accept(escaped.toString());
  }

  /** Text from a proxy must not start a line, steer a terminal or reverse what is shown. */
  private static String escape(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          c == '\n' ? "\\n" : String.format("\\u%04x", c);
      default -> Character.toString(c);
    };
  }
}
