package dev.afterack.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.collector.saved.SavedFiles;
import dev.afterack.model.Policy;
import dev.afterack.model.Word;
import dev.afterack.server.Terminal;
import dev.afterack.server.config.BadInputException;
import dev.afterack.server.config.Settings;
import dev.afterack.server.config.Sources;
import dev.afterack.server.config.Values;
import dev.afterack.server.fleet.Journal;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.json.Json;
import dev.afterack.server.json.ProxyJson;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    description = "Read proxies or saved files once, and say what is not in effect.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:passes",
      "1:fails",
      "2:bad usage or input",
      "3:could not tell: a proxy or source gave no answer, or config is still on its way"
    })
final class CheckCommand implements Callable<Integer> {

  @Mixin final SourceOptions sourceOptions = new SourceOptions();

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  String format = "text";

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  @Parameters(
      paramLabel = "FILE|DIR|-",
      description = "Saved admin pages, CSDS answers or snapshots, in place of live sources.")
  List<String> files = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    Format chosen = SourceOptions.read("--format", format, text -> Word.parse(Format.class, text));
    CheckResult result = check();
    CommandLine line = Objects.requireNonNull(spec).commandLine();
    PrintWriter out = line.getOut();
    if (chosen == Format.JSON) {
      Json.print(toJson(result), out);
      result.unread().forEach(why -> line.getErr().println("afterack: " + Terminal.escape(why)));
    } else {
      new TextReport(out, Ansi.AUTO.enabled()).print(result, strict);
    }
    return result.exitCode(strict);
  }

  private CheckResult check() throws InterruptedException {
    Policy policy = Settings.checkPolicy(sourceOptions.configFile(), System.getenv());
    if (files.isEmpty()) {
      Sources sources =
          Settings.sources(sourceOptions.configFile(), sourceOptions.sources(), System.getenv());
      if (sources.isEmpty()) {
        throw new BadInputException(
            "no source is given (expected: saved files, - for standard input, --admin 127.0.0.1:9901,"
                + " --targets FILE, --csds HOST:PORT, --kube PRESET, or the same in the file given with --config)");
      }
      return LiveCheck.run(sources, policy, Journal.NONE);
    }
    if (!sourceOptions.sources().isEmpty() || sourceOptions.probe) {
      throw new BadInputException(
          Values.withoutCredentials(files.get(0))
              + ": a file beside --admin, --targets, --csds, --kube or --probe (expected: files or live sources, not both)");
    }
    return SavedCheck.run(files, policy);
  }

  private static JsonNode toJson(CheckResult result) {
    Map<String, List<String>> skipped = result.skipped();
    ObjectNode json = Json.object();
    json.set(
        "proxies",
        Json.array(result.proxies(), watched -> toJson(watched, skipped.get(watched.id()))));
    SavedFiles saved = result.files();
    if (saved != null) {
      json.set("files", Json.array(saved.pages(), SavedReport::toJson));
      saved.notes().forEach(json.putArray("notes")::add);
    }
    return json;
  }

  private static JsonNode toJson(Watched watched, @Nullable List<String> skipped) {
    ObjectNode json = ProxyJson.proxy(watched);
    if (skipped != null) {
      skipped.forEach(json.putArray("skipped")::add);
    }
    return json.set(
        "resources",
        Json.lazyArray(watched.assessment().resources().values(), ProxyJson::resource));
  }
}
