package dev.afterack.server.cli;

import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Values;
import dev.afterack.server.history.HistoryCopy;
import dev.afterack.server.history.StoreException;
import dev.afterack.server.history.StoreSettings;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code afterack history}. */
@Command(
    name = "history",
    description = "Move the stored history to PostgreSQL.",
    subcommands = HistoryCommand.Copy.class)
final class HistoryCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new BadInputException("history: no command is given (expected: copy)");
  }

  @Command(
      name = "copy",
      description =
          "Copy the H2 store of a stopped Afterack into the empty PostgreSQL database at store.url.")
  static final class Copy implements Callable<Integer> {
    @Option(
        names = "--config",
        paramLabel = "FILE",
        required = true,
        description = "The config file that names the PostgreSQL store.")
    String config = "";

    @Option(
        names = "--data",
        paramLabel = "DIR",
        description = "The directory of the H2 store. Default: as for serve.")
    @Nullable String data;

    @Spec @Nullable CommandSpec spec;

    @Override
    public Integer call() {
      StoreSettings store =
          Settings.store(
              SourceOptions.read("--config", config, Values::path),
              data == null ? null : SourceOptions.read("--data", data, Values::path),
              System.getenv());
      PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
      try {
        HistoryCopy.run(store).forEach((table, rows) -> out.printf("%-13s %d%n", table, rows));
      } catch (StoreException e) {
        throw new BadInputException(String.valueOf(e.getMessage()));
      }
      out.println("These rows were copied. The H2 store is still there.");
      return ExitCode.PASSES;
    }
  }
}
