package dev.afterack.samples.demo;

import static java.util.Objects.requireNonNull;

import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Scenario;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.GrpcApp;
import dev.afterack.samples.testbed.TestBed;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives each scenario an Envoy of its own, under one Afterack, and plays them in turn. */
final class Show {
  private static final int ENVOYS = 3;

  final Terminal terminal;
  final boolean leavesFault;

  private final TestBed bed;
  private final String listen;
  private final Duration pause;
  private @Nullable EmbeddedAfterack afterack;
  private String firstTarget = "";

  Show(TestBed bed, String listen, Terminal terminal, Duration pause, boolean leavesFault) {
    this.bed = bed;
    this.listen = listen;
    this.terminal = terminal;
    this.pause = pause;
    this.leavesFault = leavesFault;
  }

  void play(List<Scenario> scenarios) {
    terminal.paragraph(
        "Starting a control plane, Envoys, a gRPC application, their backends and Afterack...");
    GrpcApp bystander = bed.grpcApp("billing");
    bystander.serve("ledger", bystander.server("ledger"));
    GrpcApp.Rpc unused =
        Await.value(
            () -> "the gRPC application's first call",
            () -> Optional.of(bystander.call("ledger")).filter(rpc -> rpc.isFrom("ledger")));
    for (int index = 0; index < ENVOYS; index++) {
      Envoy envoy = bed.envoy(envoyName(index));
      if (index >= scenarios.size()) {
        Story.serveShop(envoy, bed.backend("app"));
        envoy.start();
      }
    }
    try {
      playUpTo(scenarios, scenarios.size() - 1);
      terminal.paragraph(
          leavesFault
              ? "Nothing was wrong, and Afterack raised nothing."
              : "All three are healed, and the dashboard has their history.");
    } catch (Narrator.LeftInPlace e) {
      terminal.paragraph("The fault is left in place. To see it from another terminal:");
      terminal.command("./afterack check --admin " + firstTarget);
    }
    terminal.field("Dashboard", afterack().uri().resolve("/").toString());
  }

  /**
   * All Envoys must be up before the first fault. So each story, once it is set up, waits in {@code
   * healthy()} while those before it are set up and played.
   */
  private void playUpTo(List<Scenario> scenarios, int index) {
    Scenario scenario = scenarios.get(index);
    String title =
        (scenarios.size() == 1 ? "" : "%d of %d: ".formatted(index + 1, scenarios.size()))
            + scenario.summary();
    var narrator =
        new Narrator(
            this,
            title,
            story -> {
              if (index == 0) {
                open(story);
              } else {
                playUpTo(scenarios, index - 1);
              }
            });
    scenario.tell(new Story(bed, envoyName(index), narrator));
  }

  private void open(Story first) {
    firstTarget =
        first.envoys().isEmpty() ? first.grpcApp().target() : first.envoy().admin().target();
    afterack =
        bed.own(
            new EmbeddedAfterack(
                bed, bed.envoys(), Sources.ADMIN_AND_CSDS, listen, first.serveFlags()));
    terminal.blankLine();
    terminal.field("Dashboard", afterack.uri().resolve("/").toString());
    terminal.field("xDS, CSDS", bed.controlPlane().address().toString());
    for (Envoy envoy : bed.envoys()) {
      terminal.field(envoy.name(), "admin API at " + envoy.admin().target());
    }
    bed.grpcApps()
        .forEach(app -> terminal.field(app.nodeId(), "proxyless gRPC at " + app.target()));
  }

  /** Afterack's API, once it has been told of any new Envoy. */
  AfterackApi api() {
    afterack().watch(bed.envoys());
    return afterack().api();
  }

  void letThemRead() {
    Await.pause(pause);
  }

  private EmbeddedAfterack afterack() {
    return requireNonNull(afterack);
  }

  private static String envoyName(int index) {
    return "edge-" + (index + 1);
  }
}
