package dev.afterack.samples.scenario;

import dev.afterack.samples.testbed.Answer;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds Afterack to a scenario: one Afterack on admin data alone and one with CSDS throughout, and
 * a third that starts only after the failure.
 */
public final class ScenarioRunner implements Audience {
  private final List<Witness> witnesses = new ArrayList<>();
  private final List<Expect> saidSoFar = new ArrayList<>();
  private final List<String> transcript = new ArrayList<>();
  private final long startedAt = System.nanoTime();
  private final Story story;
  private @Nullable Score score;

  private ScenarioRunner(TestBed bed) {
    story = new Story(bed, "edge", this);
  }

  /**
   * Plays the scenario on a bed of its own.
   *
   * @throws AssertionError with the story so far and what Afterack said
   */
  public static Score run(Scenario scenario, Protocol protocol) {
    try (var bed = new TestBed(protocol)) {
      var runner = new ScenarioRunner(bed);
      try {
        scenario.tell(runner.story);
        return Objects.requireNonNull(runner.score, "every story has a broken or quiet checkpoint");
      } catch (EnvoyTooOldException e) {
        throw e;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(runner.report(scenario, protocol, e.getMessage()), e);
      }
    }
  }

  @Override
  public void healthy(Story unused) {
    note("healthy");
    for (Sources sources : Sources.values()) {
      witnesses.add(story.bed().own(new Witness("Afterack", story, sources)));
    }
    settle(List.of(), Instant.now());
  }

  @Override
  public void step(String what) {
    note(what);
  }

  @Override
  public void answered(Answer answer) {
    note("  " + answer);
  }

  @Override
  public void proved(String claim, Object observed) {
    note("  " + claim + ": " + observed);
  }

  @Override
  public void broken(List<Expect> expected) {
    note("broken");
    saidSoFar.addAll(expected);
    Instant now = Instant.now();
    try (Witness late = startLate(expected, now)) {
      for (Witness witness : witnesses) {
        witness.await(new Checkpoint(story, witness.sources, expected, now));
        requireNoFalseAlarm(witness);
      }
      keepScore();
      if (late != null) {
        late.await(new Checkpoint(story, late.sources, expected, now).startedLate());
        requireNoFalseAlarm(late);
      }
    }
  }

  @Override
  public void healing(String how) {
    note(how);
  }

  @Override
  public void healed(List<Expect> remaining) {
    note("healed");
    settle(remaining, Instant.now());
  }

  @Override
  public void quiet(List<Expect> states) {
    note("quiet");
    // A start in the midst of latched counters is where false alarms are likeliest.
    try (var late = new Witness("A late Afterack", story, Sources.ADMIN_ONLY)) {
      Instant afterGrace = Instant.now().plus(story.gracePeriod()).plusSeconds(2);
      settle(states, afterGrace);
      if (score == null) {
        keepScore();
      }
      late.await(new Checkpoint(story, late.sources, states, afterGrace).startedLate());
      requireNoFalseAlarm(late);
    }
  }

  /** From admin data alone if that can show the fault, or else with CSDS if that can. */
  private @Nullable Witness startLate(List<Expect> expected, Instant now) {
    for (Sources sources : Sources.values()) {
      if (new Checkpoint(story, sources, expected, now).startedLate().requiresAFinding()) {
        return new Witness("A late Afterack", story, sources);
      }
    }
    return null;
  }

  private void settle(List<Expect> expected, Instant evidenceAfter) {
    List<Expect> earlier = List.copyOf(saidSoFar);
    saidSoFar.addAll(expected);
    for (Witness witness : witnesses) {
      List<Expect> withdrawn = earlier.stream().filter(e -> e.appliesTo(witness.sources)).toList();
      witness.await(
          new Checkpoint(story, witness.sources, expected, evidenceAfter).settledAfter(withdrawn));
      requireNoFalseAlarm(witness);
    }
  }

  private void keepScore() {
    score = Score.of(story, seenWith(Sources.ADMIN_ONLY), seenWith(Sources.ADMIN_AND_CSDS));
  }

  private List<ProxyView> seenWith(Sources sources) {
    return witnesses.stream()
        .filter(witness -> witness.sources == sources)
        .flatMap(witness -> witness.proxies().stream())
        .toList();
  }

  private void requireNoFalseAlarm(Witness witness) {
    witness.requireOnly(new Checkpoint(story, witness.sources, saidSoFar, Instant.EPOCH));
  }

  private void note(String line) {
    transcript.add("%5.1fs %s".formatted((System.nanoTime() - startedAt) / 1e9, line));
  }

  private String report(Scenario scenario, Protocol protocol, @Nullable String failure) {
    var text = new StringBuilder("%s on %s: %s\n".formatted(scenario.name(), protocol, failure));
    text.append("The story so far:\n").append(String.join("\n", transcript).indent(2));
    for (Envoy envoy : story.envoys()) {
      text.append("The log of " + envoy.name() + " ends:\n").append(envoy.logTail().indent(2));
    }
    return text.toString();
  }
}
