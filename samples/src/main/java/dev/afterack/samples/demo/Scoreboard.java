package dev.afterack.samples.demo;

import dev.afterack.samples.scenario.EnvoyTooOldException;
import dev.afterack.samples.scenario.Scenario;
import dev.afterack.samples.scenario.ScenarioRunner;
import dev.afterack.samples.scenario.Score;
import dev.afterack.samples.testbed.Protocol;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/**
 * Plays scenarios as the tests do, and prints what ACK status, /ready and Afterack said of each.
 */
final class Scoreboard {
  private static final int AT_ONCE = 6;

  private final PrintWriter out;
  private final List<Score> faults = new ArrayList<>();
  private final List<Score> lookAlikes = new ArrayList<>();
  private final List<String> mistakes = new ArrayList<>();

  Scoreboard(PrintWriter out) {
    this.out = out;
  }

  /** Returns whether Afterack said what every scenario expects. */
  boolean play(List<Scenario> scenarios, Protocol protocol) {
    int width = scenarios.stream().mapToInt(scenario -> scenario.name().length()).max().orElse(1);
    String row = "%-" + width + "s  %-10s  %-12s  %-6s  %s%n";
    out.printf(row, "scenario", "truth", "ACK status", "/ready", "Afterack");
    out.flush();
    ExecutorService players = Executors.newFixedThreadPool(AT_ONCE);
    List<CompletableFuture<Score>> scores =
        scenarios.stream()
            .map(
                scenario ->
                    CompletableFuture.supplyAsync(
                        () -> ScenarioRunner.run(scenario, protocol), players))
            .toList();
    players.shutdown();
    for (int i = 0; i < scenarios.size(); i++) {
      Scenario scenario = scenarios.get(i);
      String truth = scenario.isFault() ? "broken" : "healthy";
      try {
        Score score = scores.get(i).join();
        (scenario.isFault() ? faults : lookAlikes).add(score);
        out.printf(
            row,
            scenario.name(),
            truth,
            score.ackStatus(),
            score.ready() < 0 ? "-" : score.ready() == 0 ? "down" : score.ready(),
            afterack(score));
      } catch (CompletionException e) {
        if (e.getCause() instanceof EnvoyTooOldException tooOld) {
          out.printf(row, scenario.name(), truth, "-", "-", tooOld.getMessage());
        } else {
          mistakes.add(String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
          out.printf(row, scenario.name(), truth, "?", "?", "DID NOT GO AS TOLD");
        }
      }
      out.flush();
    }
    printTotals();
    return mistakes.isEmpty();
  }

  private static String afterack(Score score) {
    if (score.withCsds().isEmpty() && score.adminAlone().isEmpty()) {
      return "quiet";
    }
    String codes =
        String.join(", ", score.withCsds().isEmpty() ? score.adminAlone() : score.withCsds());
    return score.adminAlone().isEmpty() ? codes + " (needs CSDS)" : codes;
  }

  private void printTotals() {
    out.printf(
        "%n%-28s  %-20s  %s%n",
        "", "of " + faults.size() + " faults", "of " + lookAlikes.size() + " healthy");
    printTotal("ACK status", Score::ackStatusAlarms);
    printTotal("/ready", score -> score.ready() >= 0 && score.ready() != 200);
    printTotal("Afterack, admin data alone", score -> !score.adminAlone().isEmpty());
    printTotal("Afterack, with CSDS", score -> !score.withCsds().isEmpty());
    mistakes.forEach(mistake -> out.printf("%n%s%n", mistake));
    out.flush();
  }

  private void printTotal(String watcher, Predicate<Score> alarms) {
    out.printf(
        "%-28s  %-20s  %s%n",
        watcher,
        faults.stream().filter(alarms).count() + " noticed",
        lookAlikes.stream().filter(alarms).count() + " false alarms");
  }
}
