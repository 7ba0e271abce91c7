package dev.afterack.collector.saved;

import dev.afterack.collector.wire.AnswerParser;
import dev.afterack.collector.wire.StatValues;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the lines of a saved {@code /stats} page. */
final class TextStats {
  private static final Pattern NAME = Pattern.compile("[a-z_]+\\.\\S+:(\\s.*)?");
  private static final List<String> HEADLINES =
      List.of(
          "listener_manager.total_listeners_active",
          "listener_manager.total_listeners_warming",
          "listener_manager.lds.update_attempt",
          "listener_manager.lds.update_success",
          "cluster_manager.active_clusters",
          "cluster_manager.warming_clusters",
          "control_plane.connected_state");

  private enum Line {
    NUMBER,
    TEXT,
    HISTOGRAM,
    OTHER
  }

  private final PageSink sink;
  private @Nullable AnswerParser<StatValues> parser;
  private final Map<Line, Long> lines = new EnumMap<>(Line.class);
  private boolean insideText;

  TextStats(PageSink sink) {
    this.sink = sink;
  }

  static boolean isStat(String line) {
    return kindOf(line) != Line.OTHER;
  }

  static boolean beginsLikeStat(String line) {
    return NAME.matcher(line).matches();
  }

  private static Line kindOf(String line) {
    int colon = line.indexOf(": ");
    int dot = line.indexOf('.');
    int space = line.indexOf(' ');
    // A resource's name may hold spaces; the scope before it does not.
    if (dot <= 0 || dot > colon || space < dot || !Character.isLetter(line.charAt(0))) {
      return Line.OTHER;
    }
    String value = line.substring(colon + 2);
    if (!value.isEmpty() && value.chars().allMatch(c -> c >= '0' && c <= '9')) {
      return Line.NUMBER;
    }
    if (value.startsWith("P0(") || value.startsWith("B0") || value.equals("No recorded values")) {
      return Line.HISTOGRAM;
    }
    return value.startsWith("\"") ? Line.TEXT : Line.OTHER;
  }

  boolean isEmpty() {
    return parser == null;
  }

  /** Whether a text readout that spans lines is open. */
  boolean isInsideText() {
    return insideText;
  }

  boolean take(String line) {
    Line kind = insideText ? Line.TEXT : kindOf(line);
    if (kind == Line.OTHER) {
      return false;
    }
    if (parser == null) {
      parser = sink.parsers.stats(name -> true, List.of());
    }
    PageSink.feed(parser, line + "\n");
    lines.merge(kind, 1L, Long::sum);
    insideText =
        kind == Line.TEXT && (!line.endsWith("\"") || (!insideText && line.endsWith(": \"")));
    return true;
  }

  void end() {
    if (parser == null) {
      return;
    }
    if (insideText) {
      throw UnusableFileException.damaged("it is cut short inside a text readout");
    }
    StatValues values = parser.finish();
    long integers = lines.getOrDefault(Line.NUMBER, 0L);
    if (integers > values.numbers().size() * 3L / 2) {
      throw UnusableFileException.damaged(
          "its stats are listed more than once (expected: one proxy's stats in each file)");
    }
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("lines", lines.values().stream().mapToLong(count -> count).sum());
    counts.put("integer_lines", integers);
    counts.put("histogram_lines", lines.getOrDefault(Line.HISTOGRAM, 0L));
    counts.putAll(counts(values));
    // Histograms come last, so a page that has one was not cut off before them.
    boolean whole = lines.containsKey(Line.HISTOGRAM) && hasEveryKind(values);
    sink.add("", "stats", counts, new Page.Readings(values, whole, Page.Readings.Form.TEXT));
    parser = null;
    lines.clear();
  }

  /** Whether no filter seems to have been applied, so that an absent stat is zero or hidden. */
  static boolean hasEveryKind(StatValues values) {
    return Stream.of(
            "server.uptime", "cluster_manager.cluster_added", "listener_manager.workers_started")
        .allMatch(values.numbers()::containsKey);
  }

  static Map<String, Object> counts(StatValues values) {
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("distinct_integer_names", values.numbers().size());
    Map<String, Long> rejected = new TreeMap<>();
    values
        .numbers()
        .forEach(
            (name, value) -> {
              if (value != 0 && name.endsWith(".update_rejected")) {
                rejected.put(name, value);
              }
            });
    counts.put("nonzero_rejected", rejected);
    HEADLINES.stream()
        .filter(values.numbers()::containsKey)
        .forEach(name -> counts.put(name, values.numbers().get(name)));
    return counts;
  }
}
