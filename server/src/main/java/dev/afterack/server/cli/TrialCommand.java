package dev.afterack.server.cli;

import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Receivers;
import dev.afterack.server.Runtimes;
import dev.afterack.server.Terminal;
import dev.afterack.server.config.AlertConfig;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Spelling;
import dev.afterack.server.config.Values;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code afterack alerts test}. */
@Command(
    name = "test",
    description = "Send a trial message to a receiver, from this machine, and show the answer.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:it was delivered", "1:it was not", "2:bad usage or input"})
final class TrialCommand implements Callable<Integer> {
  @Parameters(paramLabel = "RECEIVER", description = "A name from alerts.receivers.")
  String name = "";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      required = true,
      description = "The YAML config file that has the receiver.")
  String config = "";

  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() {
    AlertConfig alerts =
        Settings.alerts(SourceOptions.read("--config", config, Values::path), System.getenv());
    ReceiverSettings receiver = alerts.receiver(name).orElseThrow(() -> unknown(alerts));
    DeliveryResult result =
        send(receiver, Notification.trial(name, Instant.now(), alerts.settings().dashboardUrl()));
    String outcome =
        switch (result.kind()) {
          case DELIVERED -> "Delivered to ";
          case RETRY -> "Not delivered to ";
          case REFUSED -> "Refused by ";
        };
    Objects.requireNonNull(spec)
        .commandLine()
        .getOut()
        .println(
            Terminal.escape(outcome + name + " (" + receiver.kind() + "): " + result.detail()));
    return result.kind() == DeliveryResult.Kind.DELIVERED ? ExitCode.PASSES : ExitCode.FAILS;
  }

  private BadInputException unknown(AlertConfig alerts) {
    List<String> names = alerts.receivers().stream().map(ReceiverSettings::name).toList();
    // A URL in the place of the name is a secret.
    return new BadInputException(
        "unknown receiver "
            + (name.contains("/") ? "" : name + " ")
            + (names.isEmpty()
                ? "(expected: one from alerts.receivers, which is empty in " + config + ")"
                : Spelling.expected(name, names)));
  }

  private static DeliveryResult send(ReceiverSettings receiver, Notification trial) {
    Vertx vertx = Runtimes.vertx();
    try (Receivers receivers = new Receivers(vertx)) {
      return receivers.create(receiver).send(trial).toCompletableFuture().join();
    } finally {
      vertx.close().await();
    }
  }
}
