package dev.afterack.server.cli;

import dev.afterack.server.Terminal;
import dev.afterack.server.Version;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Spelling;
import dev.afterack.server.config.Values;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Unmatched;
import picocli.CommandLine.UnmatchedArgumentException;

/** {@code afterack}, and how its commands report bad input. */
@Command(
    subcommands = {
      ServeCommand.class,
      CheckCommand.class,
      WaitCommand.class,
      SnapshotCommand.class,
      AlertsCommand.class,
      SilenceCommand.class,
      ConfigCommand.class,
      HistoryCommand.class,
      AfterackCommand.Demo.class
    })
public final class AfterackCommand extends RootCommand {
  private AfterackCommand() {}

  /** Runs a command and returns its exit code. */
  public static int run(String... args) {
    return run(
        new PrintWriter(System.out, true, StandardCharsets.UTF_8),
        new PrintWriter(System.err, true, StandardCharsets.UTF_8),
        args);
  }

  /** The same, printing where it is told. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line =
        parserFor(args)
            .setOut(out)
            .setErr(err)
            .setParameterExceptionHandler((e, unused) -> refuse(e.getCommandLine(), describe(e)))
            .setExecutionExceptionHandler(AfterackCommand::explain);
    if (args.length == 0) {
      line.usage(err);
      return ExitCode.BAD_INPUT;
    }
    int code = line.execute(args);
    out.flush();
    err.flush();
    return code;
  }

  /** Builds only the command that is named, since all of them take a tenth of a second more. */
  private static CommandLine parserFor(String... args) {
    for (Class<?> command : AfterackCommand.class.getAnnotation(Command.class).subcommands()) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return parser(new CommandLine(new RootCommand()).addSubcommand(command).getCommandSpec());
      }
    }
    return parser(new AfterackCommand());
  }

  static CommandLine parser(Object command) {
    return new CommandLine(command).setExpandAtFiles(false);
  }

  static String describe(ParameterException e) {
    CommandLine command = e.getCommandLine();
    if (!(e instanceof UnmatchedArgumentException unmatched)) {
      return Values.withoutCredentials(String.valueOf(e.getMessage()));
    }
    String argument = Values.withoutCredentials(unmatched.getUnmatched().get(0));
    if (argument.startsWith("-")) {
      String flag = argument.replaceFirst("(?s)=.*", "");
      List<String> flags =
          command.getCommandSpec().options().stream()
              .filter(option -> !option.hidden())
              .map(OptionSpec::longestName)
              .toList();
      return "unknown option " + flag + " " + Spelling.expected(flag, flags);
    }
    return command.getSubcommands().isEmpty()
        ? "unexpected argument "
            + argument
            + (command.getCommandSpec().findOption("--admin") != null
                ? " (expected: an option such as --admin before it)"
                : " (expected: only what --help lists; quote a value that has spaces or a *)")
        : "unknown command "
            + argument
            + " "
            + Spelling.expected(argument, command.getSubcommands().keySet());
  }

  private static int refuse(CommandLine command, String message) {
    command.getErr().println("afterack: " + Terminal.escape(message));
    return ExitCode.BAD_INPUT;
  }

  private static int explain(Exception e, CommandLine command, ParseResult unused) {
    if (e instanceof BadInputException) {
      return refuse(command, String.valueOf(e.getMessage()));
    }
    if (e instanceof ServerOptions.NoAnswer) {
      command.getErr().println("afterack: " + Terminal.escape(String.valueOf(e.getMessage())));
      return ExitCode.CANNOT_TELL;
    }
    command.getErr().println("afterack: this is a bug in Afterack:");
    e.printStackTrace(command.getErr());
    return ExitCode.CANNOT_TELL;
  }

  static final class VersionText implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"afterack " + Version.current()};
    }
  }

  @Command(name = "demo", description = "Play faults on real Envoys. It runs from a clone only.")
  static final class Demo implements Callable<Integer> {
    @Unmatched List<String> flagsOfTheRealDemo = new ArrayList<>();

    @Override
    public Integer call() {
      throw new BadInputException(
          "the demo is not in this jar. Run `./afterack demo` in a clone of the repository.");
    }
  }
}
