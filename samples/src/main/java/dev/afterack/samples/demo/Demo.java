package dev.afterack.samples.demo;

import dev.afterack.samples.scenario.Catalogue;
import dev.afterack.samples.scenario.Scenario;
import dev.afterack.samples.testbed.EnvoyBinary;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command line of {@code afterack demo}. */
@Command(
    name = "afterack demo",
    sortOptions = false,
    description =
        "Breaks and heals three real Envoys on loopback, and shows what the ACK said, what traffic"
            + " got and what Afterack says.")
public final class Demo implements Callable<Integer> {
  private static final int USUAL_PORT = 9480;
  private static final List<String> TOUR =
      List.of("partial-application", "sds-key-mismatch", "wasm-never-loads");

  @Option(names = "--fault", paramLabel = "NAME", description = "Play one, and leave it in place.")
  @Nullable String fault;

  @Option(names = "--list", description = "List the names that --fault takes.")
  boolean list;

  @Option(
      names = "--scoreboard",
      description = "Play the whole catalogue, and compare ACK status, /ready and Afterack.")
  boolean scoreboard;

  @Option(
      names = "--rollout",
      description = "Watch a sample control plane roll one change out, and a broken one back.")
  boolean rollout;

  @Option(names = "--delta", description = "Use delta xDS, and not state-of-the-world.")
  boolean delta;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The dashboard's port; 0 picks one. Default: 9480, if that is free.")
  @Nullable Integer port;

  @Option(
      names = "--pause",
      paramLabel = "SECONDS",
      description = "Time to read between steps. Default: 4.")
  int pauseSeconds = 4;

  @Option(names = "--exit", description = "Exit at the end, and do not wait for Ctrl-C.")
  boolean exit;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private CommandLine commandLine = new CommandLine(CommandSpec.create());
  private volatile boolean stopping;

  public static void main(String[] args) {
    System.setProperty("logback.configurationFile", "dev/afterack/samples/demo/logback.xml");
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    var demo = new Demo();
    demo.commandLine = new CommandLine(demo).setExpandAtFiles(false);
    return demo.commandLine.setParameterExceptionHandler(
        (e, args) -> {
          e.getCommandLine().getErr().println("afterack demo: " + Terminal.plain(e.getMessage()));
          return 2;
        });
  }

  @Override
  public Integer call() throws InterruptedException {
    var terminal =
        new Terminal(commandLine.getOut(), commandLine.getColorScheme().ansi().enabled());
    if (list) {
      terminal.list(Catalogue.all());
      return 0;
    }
    List<Scenario> scenarios =
        (fault == null ? TOUR : List.of(fault)).stream().map(this::find).toList();
    if (rollout && (fault != null || scoreboard)) {
      throw usage("--rollout: given beside --fault or --scoreboard (expected: one of them)");
    }
    if (pauseSeconds < 0) {
      throw usage("--pause: " + pauseSeconds + " (expected: 0 or more seconds)");
    }
    String listen = "127.0.0.1:" + dashboardPort();
    try {
      EnvoyBinary.path();
    } catch (TestBedException e) {
      commandLine.getErr().println("afterack demo: " + e.getMessage());
      return 2;
    }
    if (scoreboard) {
      return new Scoreboard(commandLine.getOut())
              .play(fault == null ? Catalogue.all() : scenarios, protocol())
          ? 0
          : 1;
    }
    return play(scenarios, listen, terminal);
  }

  private Protocol protocol() {
    return delta ? Protocol.DELTA : Protocol.STATE_OF_THE_WORLD;
  }

  private int play(List<Scenario> scenarios, String listen, Terminal terminal)
      throws InterruptedException {
    try {
      var bed = new TestBed(protocol());
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(bed)));
      Duration pause = Duration.ofSeconds(pauseSeconds);
      if (rollout) {
        RolloutShow.play(bed, listen, terminal, pause);
      } else {
        new Show(bed, listen, terminal, pause, fault != null).play(scenarios);
      }
    } catch (RuntimeException e) {
      if (!stopping) {
        commandLine.getErr().println("afterack demo: " + e.getMessage());
      }
      return 1;
    }
    if (!exit) {
      terminal.paragraph("Everything is still running. Press Ctrl-C to stop it all.");
      new CountDownLatch(1).await();
    }
    return 0;
  }

  private void stop(TestBed bed) {
    stopping = true;
    bed.close();
  }

  private Scenario find(String name) {
    return Catalogue.named(name)
        .orElseThrow(
            () ->
                usage(
                    "--fault: %s (expected: a name from `afterack demo --list`, such as %s)"
                        .formatted(name, likeliest(name))));
  }

  private static String likeliest(String name) {
    return Catalogue.all().stream()
        .map(Scenario::name)
        .filter(known -> known.contains(name) || name.contains(known))
        .findFirst()
        .orElse(TOUR.get(1));
  }

  private int dashboardPort() {
    if (port == null) {
      return isFree(USUAL_PORT) ? USUAL_PORT : 0;
    }
    if (port < 0 || port > 65535 || !isFree(port)) {
      throw usage("--port: " + port + " (expected: a free port up to 65535, or 0 for any)");
    }
    return port;
  }

  private static boolean isFree(int port) {
    try (var unused = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private ParameterException usage(String message) {
    return new ParameterException(commandLine, message);
  }
}
