package dev.afterack.samples.demo;

import dev.afterack.controlplane.client.Outcome;
import dev.afterack.controlplane.client.Transition;
import dev.afterack.controlplane.client.TransitionFeed;
import dev.afterack.controlplane.client.Transitions;
import dev.afterack.samples.demo.Terminal.Tone;
import dev.afterack.samples.rollout.CanaryRollout;
import dev.afterack.samples.rollout.Release;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Narrates the sample control plane. All that it quotes was read from Envoy, traffic or Afterack.
 */
final class RolloutShow {
  private final Terminal terminal;
  private final Duration pause;
  private final RolloutStage stage;
  private final List<Transition> heard = new CopyOnWriteArrayList<>();
  private final Set<String> published = new HashSet<>();

  private RolloutShow(RolloutStage stage, Terminal terminal, Duration pause) {
    this.stage = stage;
    this.terminal = terminal;
    this.pause = pause;
  }

  static void play(TestBed bed, String listen, Terminal terminal, Duration pause) {
    terminal.paragraph("Starting the sample control plane, three Envoys and Afterack...");
    new RolloutShow(new RolloutStage(bed, listen), terminal, pause).play();
  }

  private void play() {
    terminal.blankLine();
    terminal.field("Dashboard", stage.dashboard.toString());
    terminal.field("xDS, CSDS", stage.xdsAddress.toString());
    showTraffic();
    var rollout =
        new CanaryRollout(stage.xds, stage.afterack, RolloutStage.FLEET, stage.first, this::tell);
    try (TransitionFeed feed =
        stage.afterack.subscribe(Transitions.all().ofKind(Transition.Kind.FINDING), heard::add)) {
      feed.ready().join();

      terminal.heading("1 of 2: Release v2 changes a response header");
      if (!rollout.rollOut(stage.releases.plain("v2"))) {
        throw new TestBedException("v2 was rolled back, though it is sound");
      }

      terminal.heading("2 of 2: Release v3 adds a Wasm filter whose module cannot be fetched");
      if (rollout.rollOut(stage.releases.withWasm("v3"))) {
        throw new TestBedException("v3 was rolled out, though it is broken");
      }
      Await.until(
          "the finding to clear", () -> heard.stream().anyMatch(change -> change.to() == null));
    }
    terminal.step("Meanwhile the control plane heard, on its feed of findings:");
    for (Transition change : heard) {
      terminal.field(
          change.proxy(),
          "%s on %s: %s"
              .formatted(
                  change.code(),
                  change.resource(),
                  Objects.requireNonNullElse(change.to(), "cleared")));
    }
    terminal.paragraph(
        "Only the canary ever had v3. The code that decided so is CanaryRollout.java, in samples.");
    terminal.field("Dashboard", stage.dashboard.toString());
  }

  private void tell(Release release, List<String> proxies, Outcome outcome) {
    String whom = proxies.size() == 1 ? "the canary, " + proxies.get(0) : "all three proxies";
    boolean isRollback = !published.add(release.version() + whom);
    terminal.step(
        "The control plane %s %s to %s, and awaits it."
            .formatted(isRollback ? "restores" : "sends", release.version(), whom));
    long nacks =
        proxies.stream().mapToLong(proxy -> stage.listenerUpdates(proxy, "rejected")).sum();
    terminal.field(
        "Envoy",
        nacks == 0 ? Tone.GOOD : Tone.BAD,
        nacks == 0 ? "every listener update was ACKed" : "listener updates NACKed: " + nacks);
    terminal.field("Afterack", outcome.isEffective() ? Tone.GOOD : Tone.BAD, outcome.toString());
    showTraffic();
    Await.pause(pause);
  }

  private void showTraffic() {
    String label = "Traffic";
    for (String proxy : RolloutStage.FLEET) {
      terminal.field(label, proxy + ": " + stage.traffic(proxy));
      label = "";
    }
  }
}
