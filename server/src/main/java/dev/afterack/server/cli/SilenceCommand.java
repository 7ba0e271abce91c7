package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.afterack.model.SeverityOverride;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code afterack silence}. */
@Command(
    name = "silence",
    description = "Keep alerts from notifying for a while. It opens no gate.",
    subcommands = {
      SilenceCommand.Add.class,
      SilenceCommand.Listing.class,
      SilenceCommand.Remove.class
    })
final class SilenceCommand implements Callable<Integer> {
  private static final String PATH = "api/v1/silences";

  @Override
  public Integer call() {
    throw new BadInputException(
        "silence: no command is given (expected: one of add, list, remove)");
  }

  private static String describe(JsonNode silence) {
    JsonNode match = silence.path("match");
    StringJoiner what = new StringJoiner(" ").setEmptyValue("everything");
    for (String part : List.of("severity", "code", "resource", "selector")) {
      String value =
          match.path(part).isArray()
              ? AlertsCommand.joined(match.path(part))
              : match.path(part).asText("");
      if (!value.isEmpty() && !value.equals(SeverityOverride.ANY_RESOURCE)) {
        what.add(part + " " + value);
      }
    }
    String state = silence.path("state").asText();
    String author = silence.path("createdBy").asText();
    return silence.path("id").asText()
        + " "
        + state
        + (state.equals("scheduled") ? " from " + silence.path("startsAt").asText() : "")
        + (state.equals("ended") ? " at " : " until ")
        + silence.path("endsAt").asText()
        + " ["
        + what
        + "] "
        + silence.path("reason").asText()
        + (author.isEmpty() ? "" : " (" + author + ")");
  }

  @Command(name = "add", description = "Silence the findings that match every matcher given.")
  static final class Add implements Callable<Integer> {
    @Option(
        names = "--code",
        paramLabel = "CODE",
        split = ",",
        description = "A finding code, proxies-unknown or source-failing. Repeatable.")
    List<String> codes = new ArrayList<>();

    @Option(
        names = "--resource",
        paramLabel = "TYPE/NAME",
        description = "With * for any text. '*' alone silences everything.")
    @Nullable String resource;

    @Option(
        names = "--selector",
        paramLabel = "K=V,...",
        description = "Only on proxies with these labels.")
    @Nullable String selector;

    @Option(
        names = "--severity",
        paramLabel = "SEVERITY",
        split = ",",
        description = "error, warning or info. Repeatable.")
    List<String> severities = new ArrayList<>();

    @Option(
        names = {"--for", "--duration"},
        paramLabel = "TIME",
        description = "How long it lasts, such as 2h.")
    @Nullable String duration;

    @Option(
        names = "--until",
        paramLabel = "DATE",
        description = "Or when it ends, such as 2030-01-31T18:00:00Z.")
    @Nullable String until;

    @Option(names = "--from", paramLabel = "DATE", description = "When it starts (default: now).")
    @Nullable String from;

    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        description = "Why, for whoever is on call. Required.")
    String reason = "";

    @Option(
        names = "--by",
        paramLabel = "NAME",
        description = "Its author (default: your user name).")
    String author = System.getProperty("user.name", "");

    @Mixin final ServerOptions server = new ServerOptions();

    @Spec @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
      if (codes.isEmpty() && severities.isEmpty() && resource == null && selector == null) {
        throw new BadInputException(
            "no matcher is given (expected: --code, --resource, --selector or --severity; --resource '*' silences everything)");
      }
      if ((duration == null) == (until == null)) {
        throw new BadInputException(
            "--for: "
                + (until == null ? "no value" : "given beside --until")
                + " (expected: either --for 2h, or --until with a date)");
      }
      if (reason.isBlank()) {
        throw new BadInputException("--reason: no value (expected: why, for whoever is on call)");
      }
      ObjectNode body =
          Json.object()
              .put("reason", reason)
              .put("createdBy", author)
              .put("duration", duration)
              .put("startsAt", from)
              .put("endsAt", until);
      ObjectNode match =
          body.putObject("match").put("resource", resource).put("selector", selector);
      match.set("code", Json.array(codes, TextNode::valueOf));
      match.set("severity", Json.array(severities, TextNode::valueOf));
      return server.print(
          spec, client -> client.write("POST", PATH, body), added -> List.of(describe(added)));
    }
  }

  @Command(name = "list", description = "List the silences that have not ended.")
  static final class Listing implements Callable<Integer> {
    @Option(names = "--all", description = "Also those that have ended.")
    boolean all;

    @Mixin final ServerOptions server = new ServerOptions();

    @Spec @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
      Map<String, List<String>> filters =
          all ? Map.of() : Map.of("state", List.of("active,scheduled"));
      return server.print(
          spec,
          client -> client.list(PATH, filters),
          page ->
              page.path("items").isEmpty()
                  ? List.of("No silences.")
                  : page.path("items").valueStream().map(SilenceCommand::describe).toList());
    }
  }

  @Command(name = "remove", description = "End a silence now.")
  static final class Remove implements Callable<Integer> {
    @Parameters(paramLabel = "ID", description = "As `afterack silence list` shows it.")
    String id = "";

    @Mixin final ServerOptions server = new ServerOptions();

    @Spec @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
      if (!id.matches("[\\w-]+")) {
        throw new BadInputException(
            "ID: "
                + (id.isEmpty() ? "no value" : id)
                + " (expected: an id from `afterack silence list`)");
      }
      return server.print(
          spec,
          client -> client.write("DELETE", PATH + "/" + id, null),
          ended -> List.of(describe(ended)));
    }
  }
}
