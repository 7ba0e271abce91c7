package dev.afterack.collector.saved;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.model.content.Value;
import dev.afterack.model.evidence.Host;
import dev.afterack.model.evidence.ServerState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the pages in one file by what its lines look like, and passes over the noise between. */
final class PageFinder {
  /** On a terminal, curl's progress meter runs into the first line. */
  private static final Pattern JSON_START =
      Pattern.compile("(?:.{0,80}--:--:-- +\\d+k?)?(\\{\\s*([\"}]|$)|\\[\\s*([{\\]]|$))");

  private static final Pattern JSON_FRAGMENT = Pattern.compile("\"[^\"]*\"\\s*:|[}\\]],?$");
  private static final Pattern YAML_LINE =
      Pattern.compile(
          "(\"[^\"]*\"|'[^']*'|[^\\s:]+):(\\s*$|\\s+(['\"\\[{]|(?!.*: )))|-(\\s|$)|---");
  private static final Pattern YAML_OPENING = Pattern.compile("(?!Warning:|[Ee]rror:).*");
  private static final Pattern READY =
      Pattern.compile("LIVE|DRAINING|PRE_INITIALIZING|INITIALIZING");
  private static final Pattern OLD_SERVER_INFO =
      Pattern.compile("envoy (\\S+) (live|draining) (\\d{1,10}) \\d+ \\d+");
  private static final Pattern CLUSTERS =
      Pattern.compile("::(observability_name|default_priority::max_connections)::");

  private final TextSource text;
  private final PageSink sink;
  private final Documents documents;
  private final TextStats stats;
  private final PrometheusStats prometheus = new PrometheusStats();
  private @Nullable AnswerParser<Map<String, List<Host>>> hosts;
  private long addedViaApi;
  private String firstNoise = "";

  PageFinder(TextSource text, PageSink sink) {
    this.text = text;
    this.sink = sink;
    this.documents = new Documents(text, sink);
    this.stats = new TextStats(sink);
  }

  void find() throws IOException {
    boolean mayBeYaml = true;
    for (String line = text.peekLine(); line != null; line = text.peekLine()) {
      String bare = line.strip();
      Matcher json = JSON_START.matcher(bare);
      if (!stats.isInsideText() && json.lookingAt()) {
        endTextPages();
        text.skipChars(line.indexOf(bare) + json.start(1));
        documents.readJson();
        mayBeYaml = false;
        continue;
      }
      if (mayBeYaml && !sink.begun && opensYaml(line)) {
        mayBeYaml = false;
        if (text.ahead().lines().map(String::stripTrailing).noneMatch(PageFinder::opensPage)) {
          documents.readYaml(PageFinder::isNoiseInYaml);
          break;
        }
      }
      long number = text.line();
      boolean ended = text.skipLine();
      if (!take(bare) && !bare.isEmpty()) {
        passOver(bare, number, ended);
      }
    }
    endTextPages();
    if (sink.pages().isEmpty()) {
      throw Objects.requireNonNullElseGet(documents.refusal(), () -> Strangers.ofText(firstNoise));
    }
  }

  private static boolean opensYaml(String line) {
    return YAML_LINE.matcher(line).lookingAt() && YAML_OPENING.matcher(line).matches();
  }

  private static boolean isNoiseInYaml(String line) {
    return !line.isEmpty() && !Character.isWhitespace(line.charAt(0)) && !opensYaml(line);
  }

  private static boolean opensPage(String line) {
    return !line.isEmpty()
        && !Character.isWhitespace(line.charAt(0))
        && (JSON_START.matcher(line).lookingAt()
            || TextStats.isStat(line)
            || PrometheusStats.isEnvoys(line)
            || CLUSTERS.matcher(line).find()
            || READY.matcher(line).matches()
            || OLD_SERVER_INFO.matcher(line).matches());
  }

  private boolean take(String line) {
    if (stats.take(line) || prometheus.take(line) || takeHost(line)) {
      sink.begun |= !stats.isEmpty() || prometheus.hasEnvoys() || hosts != null;
      return true;
    }
    if (READY.matcher(line).matches()) {
      sink.add("", "ready", Map.of("state", line), new Page.Ready(ServerState.valueOf(line)));
      return true;
    }
    Matcher info = OLD_SERVER_INFO.matcher(line);
    if (info.matches()) {
      Map<String, Value> fields =
          Map.of(
              "version", new Value.Text(info.group(1)),
              "state", new Value.Text(info.group(2)),
              "uptime_current_epoch", new Value.Text(info.group(3) + "s"));
      SmallPages.serverInfo(sink, "", fields);
    }
    return info.matches();
  }

  private boolean takeHost(String line) {
    if (!line.contains("::")) {
      return false;
    }
    if (hosts == null && CLUSTERS.matcher(line).find()) {
      hosts = sink.parsers.hostsFromText();
    }
    if (hosts != null) {
      PageSink.feed(hosts, line + "\n");
      addedViaApi += line.endsWith("::added_via_api::true") ? 1 : 0;
    }
    return hosts != null;
  }

  /** What is left of a damaged page must not pass for noise. */
  private void passOver(String line, long number, boolean ended) {
    if (JSON_FRAGMENT.matcher(line).lookingAt()) {
      throw UnusableFileException.damaged(
          "line " + number + " is a piece of JSON whose beginning is missing");
    }
    boolean inPage = !stats.isEmpty() || prometheus.hasEnvoys() || hosts != null;
    if (inPage && !ended && (line.indexOf(' ') < 0 || line.startsWith("envoy_"))) {
      throw UnusableFileException.damaged("it is cut short in line " + number);
    }
    if (!stats.isEmpty() && TextStats.beginsLikeStat(line)) {
      throw UnusableFileException.damaged(
          "line " + number + " has no value (expected: a whole number or a quoted text)");
    }
    firstNoise = firstNoise.isEmpty() ? line : firstNoise;
  }

  private void endTextPages() {
    stats.end();
    if (!prometheus.end(sink) && firstNoise.isEmpty()) {
      firstNoise = "# TYPE";
    }
    if (hosts != null) {
      SmallPages.hosts(sink, "", "clusters_text", hosts.finish(), addedViaApi);
      hosts = null;
      addedViaApi = 0;
    }
  }
}
