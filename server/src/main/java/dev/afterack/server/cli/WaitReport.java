package dev.afterack.server.cli;

import dev.afterack.model.Durations;
import dev.afterack.model.gates.GateAnswer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What {@code wait} says while it waits, and at the end. */
record WaitReport(String gate) {
  private static final int MAX_REASONS = 20;
  private static final int MAX_NAMES = 10;
  private static final Pattern COUNTS = Pattern.compile("\\d+ of \\d+ prox\\w+ pass\\w*(\\.$|; )");

  /** Such as {@code 41 of 50 effective; edge-7: Waiting for secret shop-cert.} */
  String progress(GateWait.Standing standing) {
    if (standing.trouble() != null) {
      return "trying again: " + standing.trouble();
    }
    GateAnswer answer = standing.current();
    String why = COUNTS.matcher(answer.reason()).replaceFirst("");
    if (answer.total() == 0) {
      return why;
    }
    String until = answer.passesAt() == null ? "" : ", passes at " + time(answer.passesAt());
    return counts(answer) + until + (why.isEmpty() ? "" : "; " + why);
  }

  /** The outcome on one line, and below it who did not pass and why. */
  List<String> result(GateWait.Standing standing) {
    GateAnswer current = standing.current();
    String summary =
        COUNTS.matcher(current.reason()).lookingAt() ? counts(current) : current.reason();
    List<String> lines = new ArrayList<>();
    lines.add(current.status().word() + " after " + elapsed(standing) + ": " + summary);
    GateAnswer last = standing.answer();
    if (last != null && last.total() > 0) {
      if (standing.trouble() != null) {
        lines.add("Its last answer was " + counts(last) + ".");
      }
      lines.addAll(failures(last.failures()));
    }
    if (!current.pass() && current.passesAt() != null) {
      lines.add(
          "It passes at "
              + time(current.passesAt())
              + " if nothing changes. Without --timeout, wait goes on until then.");
    }
    return lines;
  }

  static String elapsed(GateWait.Standing standing) {
    return Durations.format(standing.elapsed().plusMillis(500).truncatedTo(ChronoUnit.SECONDS));
  }

  private String counts(GateAnswer answer) {
    String what =
        switch (gate) {
          case "traffic" -> "ready for traffic";
          case "certificate" -> "with the certificate";
          default -> gate;
        };
    return answer.passed() + " of " + answer.total() + " " + what;
  }

  /** Proxies that share a reason share a line. */
  private static List<String> failures(List<GateAnswer.Failure> failures) {
    Map<String, List<String>> proxiesByReason = new LinkedHashMap<>();
    for (GateAnswer.Failure failure : failures) {
      proxiesByReason
          .computeIfAbsent(
              " (" + failure.status().word() + "): " + failure.reason(),
              unused -> new ArrayList<>())
          .add(failure.proxy());
    }
    List<String> lines = new ArrayList<>();
    int named = 0;
    for (Map.Entry<String, List<String>> group : proxiesByReason.entrySet()) {
      if (lines.size() < MAX_REASONS) {
        List<String> names = group.getValue().stream().limit(MAX_NAMES).toList();
        int more = group.getValue().size() - names.size();
        lines.add(
            "  "
                + String.join(", ", names)
                + (more > 0 ? " and " + more + " more" : "")
                + group.getKey());
        named += names.size();
      }
    }
    if (named < failures.size()) {
      lines.add(
          "  "
              + named
              + " of these "
              + failures.size()
              + " proxies are named; --format json names all.");
    }
    return lines;
  }

  private static String time(Instant instant) {
    return instant.plusMillis(999).truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
