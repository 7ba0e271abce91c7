package dev.afterack.server.cli;

import static dev.afterack.server.cli.SourceOptions.readIfGiven;

import dev.afterack.model.Durations;
import dev.afterack.server.AfterackServer;
import dev.afterack.server.Version;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Flags;
import dev.afterack.server.config.ListenAddress;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Values;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code afterack serve}. */
@Command(
    name = "serve",
    description = "Watch proxies, and serve the dashboard, API, gates and metrics.")
public final class ServeCommand implements Callable<Integer> {
  @Mixin final SourceOptions sourceOptions = new SourceOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to answer (default: 127.0.0.1:9480). Off loopback, set auth.")
  @Nullable String listen;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where to keep history (default: afterack-data).")
  @Nullable String data;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      description = "Time between polls (default: 15s; at least 500ms).")
  @Nullable String interval;

  @Option(
      names = "--grace",
      paramLabel = "TIME",
      description = "How long config may be on its way before that is a fault (default: 30s).")
  @Nullable String grace;

  ServeCommand() {}

  /**
   * Reads the arguments that follow {@code serve}, and the config file that they name.
   *
   * @throws BadInputException if they are wrong
   */
  public static Settings settingsFrom(String... args) {
    ServeCommand command = new ServeCommand();
    try {
      AfterackCommand.parser(command).parseArgs(args);
    } catch (ParameterException e) {
      throw new BadInputException(AfterackCommand.describe(e));
    }
    return command.settings();
  }

  private Settings settings() {
    Flags flags =
        new Flags(
            sourceOptions.configFile(),
            sourceOptions.sources(),
            readIfGiven("--listen", listen, ListenAddress::parse),
            readIfGiven("--data", data, Values::path),
            readIfGiven("--interval", interval, Values::interval),
            readIfGiven("--grace", grace, Values::grace));
    return Settings.resolve(flags, System.getenv());
  }

  @Override
  public Integer call() throws InterruptedException {
    // From here on a SIGHUP waits its turn, and no longer ends the process.
    Hangups hangups = new Hangups();
    boolean hearsHangups = hangups.listen();
    Settings settings = settings();
    Logger log = LoggerFactory.getLogger(ServeCommand.class);
    AfterackServer server = AfterackServer.start(settings, this::settings);
    HeapUpkeep.start();
    Runnable stop =
        () -> {
          server.close();
          log.info("Stopped");
          // Being told to stop is no failure, though the JVM would exit with 143.
          Runtime.getRuntime().halt(ExitCode.PASSES);
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "afterack-stop"));
    log.info(
        "Afterack {} polls every {} and answers at {}",
        Version.current(),
        Durations.format(settings.policy().interval()),
        server.uri());
    if (settings.sources().isEmpty()) {
      log.warn(
          "No source is given, so nothing is watched. Add --admin, --targets, --csds or --kube.");
    }
    if (!hearsHangups && sourceOptions.config != null) {
      log.info(
          "SIGHUP does not reach this process, as under nohup. To reload, set reload.http and POST /-/reload.");
    }
    while (true) {
      hangups.await();
      if (sourceOptions.config == null) {
        log.warn("SIGHUP: there is nothing to reload, since no --config is given");
      } else {
        server.reload();
      }
    }
  }
}
