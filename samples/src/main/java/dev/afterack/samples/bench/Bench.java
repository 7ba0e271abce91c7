package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.TestBedException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code afterack bench}. */
@Command(
    name = "afterack bench",
    description = "Measures Afterack on loopback, on Linux.",
    subcommands = {
      FleetBench.class,
      GrowthBench.class,
      PollBench.class,
      PrometheusBench.class,
      TrafficBench.class,
      SidecarBench.class,
      CheckBench.class,
      BudgetBench.class,
      TakeoverBench.class,
      SoakBench.class,
      CrashBench.class
    })
public final class Bench {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.setProperty("logback.configurationFile", "dev/afterack/samples/demo/logback.xml");
    System.exit(
        new CommandLine(new Bench()).setExecutionExceptionHandler(Bench::explain).execute(args));
  }

  private static int explain(Exception failure, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    if (!(failure instanceof TestBedException)) {
      throw failure;
    }
    command.getErr().println("afterack bench: " + failure.getMessage());
    return CommandLine.ExitCode.SOFTWARE;
  }
}
