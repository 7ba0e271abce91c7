package dev.afterack.samples.demo;

import static java.util.Objects.requireNonNull;

import dev.afterack.samples.demo.Terminal.Tone;
import dev.afterack.samples.scenario.Audience;
import dev.afterack.samples.scenario.Checkpoint;
import dev.afterack.samples.scenario.Expect;
import dev.afterack.samples.scenario.Finding;
import dev.afterack.samples.scenario.ProxyView;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Answer;
import dev.afterack.samples.testbed.GrpcApp;
import dev.afterack.samples.testbed.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells one story in the terminal. All that it quotes was read from Envoy, traffic or Afterack. */
final class Narrator implements Audience {
  /** Ends a story at the point where it would heal. */
  static final class LeftInPlace extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Show show;
  private final Terminal terminal;
  private final String title;
  private final Consumer<Story> awaitTurn;
  private final List<Runnable> setupProofs = new ArrayList<>();
  private final List<Expect> saidSoFar = new ArrayList<>();
  private final Set<String> toldFixes = new HashSet<>();
  private @Nullable Story story;

  Narrator(Show show, String title, Consumer<Story> awaitTurn) {
    this.show = show;
    this.terminal = show.terminal;
    this.title = title;
    this.awaitTurn = awaitTurn;
  }

  @Override
  public void healthy(Story setUp) {
    awaitTurn.accept(setUp);
    story = setUp;
    show.letThemRead();
    terminal.heading(title + " (" + setUp.proxyId() + ")");
    setupProofs.forEach(Runnable::run);
    report(checkpoint(List.of(), Instant.now()).settledAfter(List.of()));
  }

  @Override
  public void step(String what) {
    if (story != null) {
      show.letThemRead();
      terminal.step(what);
    }
  }

  @Override
  public void answered(Answer answer) {
    if (story != null) {
      terminal.field(
          story.envoys().isEmpty() ? "gRPC" : "Envoy",
          answer.acked() ? Tone.GOOD : Tone.BAD,
          answer.toString());
    }
  }

  @Override
  public void proved(String claim, Object observed) {
    if (story == null) {
      setupProofs.add(() -> proved(claim, observed));
    } else if (observed instanceof Reply || observed instanceof GrpcApp.Rpc) {
      terminal.field("Traffic", claim + ": " + observed);
    } else {
      terminal.field("Observed", claim);
    }
  }

  @Override
  public void broken(List<Expect> expected) {
    saidSoFar.addAll(expected);
    if (!story().envoys().isEmpty()) {
      terminal.field("/ready", story().envoy().admin().get("/ready").toString());
    }
    report(checkpoint(expected, Instant.now()));
  }

  @Override
  public void healing(String how) {
    if (show.leavesFault) {
      throw new LeftInPlace();
    }
    step(how);
  }

  @Override
  public void healed(List<Expect> remaining) {
    report(checkpoint(remaining, Instant.now()).settledAfter(saidSoFar));
  }

  @Override
  public void quiet(List<Expect> states) {
    report(checkpoint(states, Instant.now().plus(story().gracePeriod())).settledAfter(saidSoFar));
  }

  private Checkpoint checkpoint(List<Expect> expected, Instant evidenceAfter) {
    return new Checkpoint(story(), Sources.ADMIN_AND_CSDS, expected, evidenceAfter);
  }

  private void report(Checkpoint checkpoint) {
    for (ProxyView proxy : checkpoint.await("Afterack", show.api())) {
      terminal.field(
          "Afterack",
          proxy.verdict().equals("ok") ? Tone.GOOD : Tone.BAD,
          "%s is %s; its traffic gate answers %d"
              .formatted(proxy.id(), word(proxy.verdict()), proxy.gate().http()));
      proxy.findings().forEach(this::report);
    }
  }

  private void report(Finding finding) {
    terminal.field(
        "",
        finding.severity().equals("error") ? Tone.BAD : Tone.NOTE,
        "%s %s on %s".formatted(finding.severity(), finding.code(), finding.subject()));
    terminal.field("", finding.message());
    if (toldFixes.add(finding.fix())) {
      terminal.field("", Tone.FAINT, "Fix: " + finding.fix());
    }
  }

  private static String word(String verdict) {
    return verdict.equals("warning") ? "serving, with a warning" : verdict;
  }

  private Story story() {
    return requireNonNull(story);
  }
}
