package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.Policy;
import dev.afterack.model.Word;
import dev.afterack.server.Terminal;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Sources;
import dev.afterack.server.config.Values;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code afterack check}. */
@Command(
    name = "check",
    description = "Read proxies once, and say what is not in effect.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:passes",
      "1:fails",
      "2:bad usage or input",
      "3:could not tell: a proxy or source gave no answer, or config is still on its way"
    })
final class CheckCommand implements Callable<Integer> {
  private enum Format implements Word {
    TEXT,
    JSON
  }

  @Mixin final SourceOptions sourceOptions = new SourceOptions();

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  String format = "text";

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  @Parameters(hidden = true)
  List<String> files = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    Format chosen = SourceOptions.read("--format", format, text -> Word.parse(Format.class, text));
    if (!files.isEmpty()) {
      throw new BadInputException(
          Values.withoutCredentials(files.get(0))
              + ": this version checks live sources only (expected: --admin, --targets or --csds)");
    }
    Sources sources =
        Settings.sources(sourceOptions.configFile(), sourceOptions.sources(), System.getenv());
    Policy policy = Settings.checkPolicy(sourceOptions.configFile(), System.getenv());
    CheckResult result = LiveCheck.run(SourceOptions.requireAny(sources), policy);
    CommandLine line = Objects.requireNonNull(spec).commandLine();
    PrintWriter out = line.getOut();
    if (chosen == Format.JSON) {
      out.println(
          Json.indented(
              Json.object().set("proxies", Json.array(result.proxies(), CheckCommand::toJson))));
      result.unread().forEach(why -> line.getErr().println("afterack: " + Terminal.escape(why)));
    } else {
      new TextReport(out, Ansi.AUTO.enabled()).print(result, strict);
    }
    return result.exitCode(strict);
  }

  private static JsonNode toJson(Watched watched) {
    return ProxyJson.proxy(watched)
        .set(
            "resources",
            Json.array(watched.assessment().resources().values(), ProxyJson::resource));
  }
}
