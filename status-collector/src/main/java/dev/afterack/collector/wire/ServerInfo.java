package dev.afterack.collector.wire;

import dev.afterack.model.evidence.ServerState;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What Afterack uses of {@code /server_info}.
 *
 * @param version such as {@code 1.40.0}; empty if not given
 * @param uptime of this process, in whole seconds
 * @param concurrency 0 if not given
 */
public record ServerInfo(
    String nodeId,
    String nodeCluster,
    String version,
    ServerState state,
    Duration uptime,
    int concurrency,
    @Nullable Duration drainTime,
    int restartEpoch) {

  private static final Pattern RELEASE = Pattern.compile("/(\\d{1,4}\\.\\d{1,4}\\.\\d{1,4})");
  private static final Set<String> FIELDS =
      Set.of("version", "state", "uptime_current_epoch", "command_line_options", "node");

  /** The release in a build's name, such as {@code 9e55809/1.40.0/Clean/RELEASE/BoringSSL}. */
  static String releaseIn(String build) {
    Matcher release = RELEASE.matcher(build);
    return release.find() ? release.group(1) : "";
  }

  static ServerState stateNamed(String name) {
    for (ServerState state : ServerState.values()) {
      if (state.name().equals(name)) {
        return state;
      }
    }
    return ServerState.UNKNOWN;
  }

  static AnswerParser<ServerInfo> parser() {
    Map<String, Json> fields = new HashMap<>();
    JsonSplitter splitter =
        new JsonSplitter(
            1,
            (field, piece) -> {
              if (FIELDS.contains(field)) {
                fields.put(field, piece.kept());
              }
            });
    return new AnswerParser<>() {
      @Override
      public void feed(byte[] bytes, int offset, int length) {
        splitter.feed(bytes, offset, length);
      }

      @Override
      public void chargeTo(Footprint footprint) {
        splitter.chargeTo(footprint);
      }

      @Override
      public ServerInfo finish() {
        splitter.finish();
        return of(field -> fields.getOrDefault(field, Json.ABSENT));
      }
    };
  }

  private static ServerInfo of(Function<String, Json> fields) {
    Duration uptime = duration(fields.apply("uptime_current_epoch"));
    if (uptime == null) {
      throw MalformedAnswerException.foreign("it has no \"uptime_current_epoch\" field");
    }
    Json node = fields.apply("node");
    Json options = fields.apply("command_line_options");
    String nodeId = node.get("id").text();
    String nodeCluster = node.get("cluster").text();
    String state = fields.apply("state").text();
    return new ServerInfo(
        Names.checked(nodeId.isEmpty() ? options.get("service_node").text() : nodeId),
        Names.checked(nodeCluster.isEmpty() ? options.get("service_cluster").text() : nodeCluster),
        releaseIn(fields.apply("version").text()),
        stateNamed(state),
        uptime,
        (int) Math.max(0, Math.min(options.get("concurrency").number(), Integer.MAX_VALUE)),
        duration(options.get("drain_time")),
        (int) options.get("restart_epoch").number());
  }

  private static @Nullable Duration duration(Json value) {
    String text = value.text();
    return text.matches("\\d{1,10}(\\.\\d{1,9})?s") ? Duration.parse("PT" + text) : null;
  }
}
