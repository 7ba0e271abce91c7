package dev.afterack.server.cli;

import dev.afterack.model.Durations;
import dev.afterack.model.Word;
import dev.afterack.server.Terminal;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Flags;
import dev.afterack.server.config.Polling;
import dev.afterack.server.config.Spelling;
import dev.afterack.server.config.Values;
import dev.afterack.server.json.GateJson;
import dev.afterack.server.json.Json;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** {@code afterack wait}. */
@Command(
    name = "wait",
    description = "Wait until a gate passes. Only reads that begin after the start count.",
    customSynopsis =
        "afterack wait traffic|effective|certificate [--server URL | SOURCES] [OPTIONS]",
    modelTransformer = GateOptions.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:passes",
      "1:fails",
      "2:bad usage or input, or the server refused the request",
      "3:could not tell: a proxy or the server gave no answer, or config is still on its way"
    })
final class WaitCommand implements Callable<Integer> {
  static final List<String> GATES = List.of("traffic", "effective", "certificate");

  private static final String SOURCES = "sources";
  private static final List<String> POLICY_FLAGS = List.of("--interval", "--grace");

  @Parameters(
      arity = "0..1",
      paramLabel = "GATE",
      description = "traffic, effective or certificate.")
  String gate = "";

  @Option(
      names = "--server",
      paramLabel = "URL",
      description =
          "A running Afterack (default, without sources: AFTERACK_URL, or "
              + ServerOptions.DEFAULT_SERVER
              + ").")
  @Nullable String server;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the server's token (default: the value of AFTERACK_TOKEN).")
  @Nullable String tokenFile;

  @Option(names = "--ca-file", paramLabel = "FILE", description = ServerOptions.CA_HELP)
  @Nullable String caFile;

  @Mixin(name = SOURCES)
  final SourceOptions sourceOptions = new SourceOptions();

  @Option(names = "--interval", paramLabel = "TIME", description = "With sources: as for serve.")
  @Nullable String interval;

  @Option(names = "--grace", paramLabel = "TIME", description = "With sources: as for serve.")
  @Nullable String grace;

  @Option(
      names = {"--timeout", "--wait"},
      paramLabel = "TIME",
      description = "When to give up (default: 5m, or later if the gate knows when it will pass).")
  @Nullable String timeout;

  @Option(
      names = {"--fail-fast", "--failFast"},
      description = "Stop at a rejection or other fault, and do not wait for it to heal.")
  boolean failFast;

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  String format = "text";

  // The standard pair is not inherited here, since --version is a gate's parameter.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help message and exit.")
  boolean help;

  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    GateWait.Stopwatch clock = GateWait.Stopwatch.start();
    CommandSpec command = Objects.requireNonNull(spec);
    if (!GATES.contains(gate)) {
      throw new BadInputException(
          (gate.isEmpty() ? "no gate is given" : "unknown gate " + Values.withoutCredentials(gate))
              + " "
              + Spelling.expected(gate, GATES));
    }
    boolean json =
        SourceOptions.read("--format", format, text -> Word.parse(Format.class, text))
            == Format.JSON;
    GateWait wait =
        new GateWait(
            gate,
            GateOptions.read(gate, command),
            SourceOptions.readIfGiven("--timeout", timeout, WaitCommand::parseTimeout),
            failFast);
    WaitReport report = new WaitReport(gate);
    PrintWriter out = command.commandLine().getOut();
    PrintWriter err = command.commandLine().getErr();
    GateWait.Standing end;
    try (GateSource source = open(command.commandLine().getParseResult())) {
      try (ProgressLine line = json ? new ProgressLine(err, null) : ProgressLine.on(out)) {
        end =
            wait.run(
                source, clock, now -> line.show(WaitReport.elapsed(now), report.progress(now)));
      }
      source.troubles().forEach(why -> err.println("afterack: " + Terminal.escape(why)));
    }
    if (json) {
      Json.print(GateJson.of(end.current()), out);
    } else {
      report.result(end).forEach(line -> out.println(Terminal.escape(line)));
    }
    return end.exitCode();
  }

  private static Duration parseTimeout(String text) {
    Duration value = Durations.parse(text);
    if (value.isZero() || value.compareTo(Duration.ofDays(7)) > 0) {
      throw new IllegalArgumentException(
          text + " (expected: above 0, since a new read takes time, and at most 7d)");
    }
    return value;
  }

  private GateSource open(ParseResult given) {
    Map<String, String> environment = System.getenv();
    // Every flag of a source counts. One that was overlooked would get some server's answer.
    Stream<String> sourceFlags =
        Objects.requireNonNull(given.commandSpec().mixins().get(SOURCES)).options().stream()
            .map(option -> option.longestName());
    String polling =
        Stream.concat(sourceFlags, POLICY_FLAGS.stream())
            .filter(given::hasMatchedOption)
            .findFirst()
            .orElse(null);
    if (polling == null) {
      return new ServerGates(ServerOptions.connect(server, tokenFile, caFile));
    }
    if (server != null || tokenFile != null || caFile != null) {
      throw new BadInputException(
          polling
              + ": given beside "
              + (server != null ? "--server" : tokenFile != null ? "--token-file" : "--ca-file")
              + " (expected: a server, which has its own sources and settings, or sources; not both)");
    }
    Flags flags =
        new Flags(
            sourceOptions.configFile(),
            sourceOptions.sources(),
            null,
            null,
            SourceOptions.readIfGiven("--interval", interval, Values::interval),
            SourceOptions.readIfGiven("--grace", grace, Values::grace));
    Polling settings = Polling.resolve(flags, environment);
    return new DirectGates(SourceOptions.requireAny(settings.sources()), settings.policy());
  }
}
