package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.server.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code afterack alerts}. */
@Command(
    name = "alerts",
    description = "List a server's alerts and receivers, or try a receiver out.",
    subcommands = TrialCommand.class)
final class AlertsCommand implements Callable<Integer> {
  @Mixin final ServerOptions server = new ServerOptions();

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "Only these: pending, firing, silenced, held, resolving. Repeatable.")
  List<String> states = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    return server.print(
        spec,
        client -> {
          ObjectNode both = Json.object();
          both.set("alerts", client.list("api/v1/alerts", Map.of("state", states)).path("items"));
          return both.set("receivers", client.list("api/v1/receivers", Map.of()).path("items"));
        },
        AlertsCommand::lines);
  }

  static List<String> lines(JsonNode answer) {
    List<String> lines = new ArrayList<>();
    for (JsonNode alert : answer.path("alerts")) {
      String receivers = joined(alert.path("receivers"));
      lines.add(
          alert.path("state").asText()
              + " "
              + alert.path("severity").asText()
              + " "
              + alert.path("title").asText());
      lines.add("  " + alert.path("message").asText());
      lines.add("  Fix: " + alert.path("fix").asText());
      lines.add(
          "  Since "
              + alert.path("startsAt").asText()
              + "; routed to "
              + (receivers.isEmpty() ? "nobody" : receivers)
              + (alert.path("silencedBy").isEmpty()
                  ? ""
                  : "; silenced by " + joined(alert.path("silencedBy")))
              + (alert.path("flapping").asBoolean() ? "; flapping" : ""));
      lines.add("");
    }
    if (lines.isEmpty()) {
      lines.add("No alerts.");
    }
    answer.path("receivers").forEach(receiver -> lines.add(receiver(receiver)));
    if (answer.path("receivers").isEmpty()) {
      lines.add("No receiver is configured, so nobody is notified.");
    }
    return lines;
  }

  private static String receiver(JsonNode receiver) {
    return "Receiver "
        + receiver.path("name").asText()
        + ": "
        + receiver.path("delivered").asLong()
        + " delivered, "
        + receiver.path("pending").asLong()
        + " waiting"
        + (receiver.path("refused").asLong() == 0
            ? ""
            : ", "
                + receiver.path("refused").asLong()
                + " refused ("
                + receiver.path("lastRefusal").asText()
                + ")")
        + (receiver.path("ok").asBoolean()
            ? ""
            : "; FAILING: " + receiver.path("lastError").asText());
  }

  static String joined(JsonNode words) {
    return words.valueStream().map(JsonNode::asText).collect(Collectors.joining(","));
  }
}
