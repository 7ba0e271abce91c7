package dev.afterack.server.cli;

import dev.afterack.collector.targets.TargetsFile;
import dev.afterack.server.Terminal;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Flags;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Sources;
import dev.afterack.server.config.Values;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code afterack config}. */
@Command(
    name = "config",
    description = "Check a config file.",
    subcommands = ConfigCommand.Check.class)
final class ConfigCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new BadInputException("config: no command is given (expected: check FILE)");
  }

  @Command(
      name = "check",
      description =
          "Read a config file, and the files that it names, as serve would. It connects to nothing.")
  static final class Check implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The YAML config file.")
    String file = "";

    @Spec @Nullable CommandSpec spec;

    @Override
    public Integer call() {
      Path path = SourceOptions.read("FILE", file, Values::path);
      Settings settings =
          Settings.resolve(
              new Flags(path, new Sources(List.of(), null, List.of()), null, null, null, null),
              System.getenv());
      Sources sources = settings.sources();
      int listed =
          sources.targetsFile() == null
              ? 0
              : SourceOptions.read(
                      "targets",
                      sources.targetsFile().toString(),
                      name -> TargetsFile.read(Path.of(name)))
                  .size();
      PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
      out.println(
          Terminal.escape(file)
              + " is valid. Admin addresses: "
              + (sources.admin().size() + listed)
              + ", CSDS sources: "
              + sources.csds().size()
              + ", overrides: "
              + settings.policy().overrides().size()
              + ", routes: "
              + settings.alerts().settings().routes().size()
              + ", receivers: "
              + settings.alerts().receivers().size()
              + ".");
      if (sources.isEmpty()) {
        out.println("It names no source, so serve needs --admin, --targets, --csds or --kube.");
      }
      if (settings.alerts().receivers().isEmpty()) {
        out.println("It has no receiver, so alerts are shown and nobody is notified.");
      }
      return ExitCode.PASSES;
    }
  }
}
