package dev.afterack.server.cli;

import static dev.afterack.server.Terminal.escape;

import dev.afterack.model.Assessment;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.Finding;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Verdict;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.json.Json;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The result of {@code check}, for a person. The worst comes last, next to the prompt. */
final class TextReport {
  private static final int MAX_LISTED = 10;
  private static final String RED = "1;31";
  private static final String YELLOW = "1;33";
  private static final String GREEN = "1;32";
  private static final String CYAN = "1;36";
  private static final List<Verdict> BEST_FIRST =
      List.of(Verdict.OK, Verdict.CONVERGING, Verdict.WARNING, Verdict.UNKNOWN, Verdict.FAILING);

  private record Standing(ResourceState state, String reason) {}

  private final PrintWriter out;
  private final boolean colour;

  TextReport(PrintWriter out, boolean colour) {
    this.out = out;
    this.colour = colour;
  }

  void print(CheckResult result, boolean strict) {
    if (result.files() != null) {
      SavedReport.print(result.files(), out);
    }
    Map<String, List<String>> skipped = result.skipped();
    result.proxies().stream()
        .sorted(Comparator.comparing(w -> BEST_FIRST.indexOf(w.assessment().verdict())))
        .forEach(watched -> printProxy(watched, skipped.get(watched.id())));
    printBlindSpots(result.proxies());
    result.unread().forEach(why -> out.println(paint(YELLOW, "Not read: ") + escape(why)));
    printConclusion(result, strict);
  }

  /** Only a saved proxy has a list of what was skipped. */
  private void printProxy(Watched watched, @Nullable List<String> skipped) {
    Assessment assessment = watched.assessment();
    List<String> facts = new ArrayList<>();
    if (watched.admin() != null && !watched.id().endsWith(watched.admin().address())) {
      facts.add(watched.admin().address());
    }
    if (assessment.process() != null && !assessment.process().version().isEmpty()) {
      facts.add("Envoy " + assessment.process().version());
    }
    if (assessment.process() != null && assessment.process().grpcLibrary() != null) {
      facts.add(assessment.process().grpcLibrary());
    }
    facts.add("sync: " + assessment.sync().word());
    Instant asOf = assessment.evidenceAt();
    if (skipped != null && asOf != null) {
      facts.add(asOf.equals(Instant.EPOCH) ? "undated" : "as of " + Json.time(asOf));
    }
    Verdict verdict = assessment.verdict();
    out.println(
        paint(colourOf(verdict), verdict.word().toUpperCase(Locale.ROOT))
            + " "
            + escape(watched.id() + " (" + String.join(", ", facts) + ")"));
    if (verdict == Verdict.UNKNOWN
        || (verdict == Verdict.CONVERGING && !CheckResult.hasPending(assessment))) {
      out.println("  " + escape(assessment.reason()));
    }
    if (!assessment.resources().isEmpty()) {
      List<ResourceState> states =
          assessment.resources().values().stream().map(ResourceStatus::state).toList();
      out.println("  Resources: " + tally(List.of(ResourceState.values()), states, s -> s.word()));
    }
    if (skipped != null && !skipped.isEmpty()) {
      out.println("  Skipped: " + String.join(", ", skipped));
    }
    assessment.findings().forEach(this::printFinding);
    printUnexplained(assessment);
    out.println();
  }

  private void printFinding(Finding finding) {
    ResourceKey subject = finding.resource();
    out.println();
    out.println(
        "  "
            + paint(finding.severity() == Severity.ERROR ? RED : YELLOW, finding.severity().word())
            + " "
            + finding.code().word()
            + (subject.type() == ResourceType.PROXY ? "" : " " + escape(subject.toString())));
    out.println("    " + escape(finding.message()));
    printDetail("Related", listed(finding.related(), ResourceKey::toString));
    printDetail("Impact", listed(finding.impact(), ResourceKey::toString));
    finding.evidence().forEach(seen -> printDetail("Evidence", seen.source() + ": " + seen.text()));
    printDetail("Fix", finding.fix());
    printDetail("Docs", finding.code().docs());
  }

  private void printDetail(String label, String text) {
    if (!text.isEmpty()) {
      out.printf("    %-9s %s%n", label + ":", escape(text));
    }
  }

  /** The resources that are not effective, and that no finding is about. */
  private void printUnexplained(Assessment assessment) {
    Set<ResourceKey> explained = new HashSet<>();
    assessment.findings().forEach(finding -> explained.add(finding.resource()));
    List<ResourceStatus> rest =
        assessment.resources().values().stream()
            .filter(r -> r.state() != ResourceState.EFFECTIVE && !explained.contains(r.key()))
            .sorted(Comparator.comparing(ResourceStatus::state))
            .toList();
    if (!rest.isEmpty() && !explained.isEmpty()) {
      out.println();
    }
    Map<Standing, List<ResourceKey>> groups = new LinkedHashMap<>();
    for (ResourceStatus status : rest) {
      groups
          .computeIfAbsent(
              new Standing(status.state(), status.reason()), unused -> new ArrayList<>())
          .add(status.key());
    }
    groups.entrySet().stream()
        .limit(MAX_LISTED)
        .forEach(group -> printGroup(group.getKey(), group.getValue()));
    if (groups.size() > MAX_LISTED) {
      out.println("  and more; --format json lists all");
    }
  }

  private void printGroup(Standing standing, List<ResourceKey> keys) {
    out.println("  " + standing.state().word() + " " + escape(listed(keys, ResourceKey::toString)));
    out.println("    " + escape(standing.reason()));
  }

  /** Each is said once, since proxies mostly lack the same. */
  private void printBlindSpots(List<Watched> proxies) {
    Map<BlindSpot, List<String>> lacking = new LinkedHashMap<>();
    for (Watched watched : proxies) {
      for (BlindSpot spot : watched.assessment().visibility()) {
        lacking.computeIfAbsent(spot, unused -> new ArrayList<>()).add(watched.id());
      }
    }
    lacking.forEach(
        (spot, ids) -> {
          String where = ids.size() == proxies.size() ? "" : " on " + listed(ids, id -> id);
          out.println(paint(CYAN, "Cannot see ") + escape(spot.evidence() + where));
          out.println("  " + escape(spot.effect()));
          out.println("  " + escape(spot.fix()));
          out.println();
        });
  }

  private void printConclusion(CheckResult result, boolean strict) {
    String word =
        switch (result.exitCode(strict)) {
          case ExitCode.PASSES -> paint(GREEN, "Passes.");
          case ExitCode.FAILS -> paint(RED, "Fails.");
          default -> paint(YELLOW, "Cannot tell.");
        };
    List<Verdict> verdicts = result.proxies().stream().map(w -> w.assessment().verdict()).toList();
    String count = verdicts.size() == 1 ? "1 proxy: " : verdicts.size() + " proxies: ";
    out.println(
        word
            + " "
            + (verdicts.isEmpty()
                ? "No proxy was found."
                : count + tally(List.of(Verdict.values()), verdicts, v -> v.word()) + ".")
            + (result.skipped().values().stream().allMatch(List::isEmpty)
                ? ""
                : " What the files lack was not checked."));
  }

  private static <T> String tally(List<T> order, List<T> items, Function<T, String> word) {
    return order.stream()
        .filter(items::contains)
        .map(kind -> items.stream().filter(kind::equals).count() + " " + word.apply(kind))
        .collect(Collectors.joining(", "));
  }

  private static <T> String listed(List<T> items, Function<T, String> name) {
    String first = items.stream().limit(MAX_LISTED).map(name).collect(Collectors.joining(", "));
    return items.size() > MAX_LISTED
        ? first + " and " + (items.size() - MAX_LISTED) + " more"
        : first;
  }

  private static String colourOf(Verdict verdict) {
    return switch (verdict) {
      case OK -> GREEN;
      case CONVERGING -> CYAN;
      case WARNING, UNKNOWN -> YELLOW;
      case FAILING -> RED;
    };
  }

  private String paint(String style, String text) {
    return colour ? "\033[" + style + "m" + text + "\033[0m" : text;
  }
}
