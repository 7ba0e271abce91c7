package dev.afterack.collector.saved;

import com.google.common.primitives.Doubles;
import dev.afterack.collector.wire.StatValues;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers the lines of a saved {@code /stats/prometheus} page. */
final class PrometheusStats {
  private static final int MAX_STATS = 1_000_000;
  private static final Pattern SAMPLE =
      Pattern.compile(
          "([a-zA-Z_]\\w*+)(?:\\{(.*)})? +([-+]?[\\d.eE+-]+|[nN]a[nN]|[-+]?Inf)(?: +\\d+)?");
  private static final Pattern TYPE = Pattern.compile("# TYPE (\\w+) (\\w+)");
  private static final Pattern LABEL = Pattern.compile("(\\w++)=\"((?:[^\"\\\\]++|\\\\.)*+)\"");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

  private final Map<String, Long> families = new TreeMap<>();
  private final Map<String, Long> nonzeroRejected = new TreeMap<>();
  private Map<String, Long> numbers = new HashMap<>();
  private Map<String, String> texts = new HashMap<>();
  private String histogram = "";
  private long samples;
  private long rejectedSeries;
  private boolean hasEnvoys;

  static boolean isEnvoys(String line) {
    return line.startsWith("# TYPE ")
        || (line.startsWith("envoy_") && SAMPLE.matcher(line).matches());
  }

  boolean hasEnvoys() {
    return hasEnvoys;
  }

  boolean take(String line) {
    Matcher type = TYPE.matcher(line);
    if (type.matches()) {
      families.merge(type.group(2), 1L, Long::sum);
      histogram = type.group(2).matches("histogram|summary") ? type.group(1) : "";
      return true;
    }
    Matcher sample = SAMPLE.matcher(line);
    if (!sample.matches() || (families.isEmpty() && !line.startsWith("envoy_"))) {
      return line.startsWith("# HELP ");
    }
    samples++;
    String name = sample.group(1);
    hasEnvoys |= name.startsWith("envoy_");
    if (name.startsWith("envoy_") && (histogram.isEmpty() || !name.startsWith(histogram))) {
      add(name, labels(Objects.requireNonNullElse(sample.group(2), "")), sample.group(3));
    }
    return true;
  }

  private void add(String family, Map<String, String> labels, String number) {
    String name = DottedNames.of(family, labels);
    String text = labels.get("text_value");
    Double value = Doubles.tryParse(number);
    if (text != null) {
      texts.put(name, text);
    } else if (value != null) {
      // Series that differ only in a label that we cannot place count together.
      numbers.merge(name, value.longValue(), Long::sum);
      if (family.endsWith("_update_rejected")) {
        rejectedSeries++;
        if (value > 0) {
          nonzeroRejected.put(name, value.longValue());
        }
      }
    }
    if (numbers.size() + texts.size() > MAX_STATS) {
      throw UnusableFileException.damaged("it has more than " + MAX_STATS + " stats");
    }
  }

  private static Map<String, String> labels(String list) {
    Map<String, String> labels = new HashMap<>();
    for (Matcher label = LABEL.matcher(list); label.find(); ) {
      labels.put(label.group(1), unescaped(label.group(2)));
    }
    return labels;
  }

  private static String unescaped(String value) {
    return ESCAPE.matcher(value).replaceAll(escape -> escape.group(1).equals("n") ? "\n" : "$1");
  }

  /** Returns false if there were metrics, and none was Envoy's. */
  boolean end(PageSink sink) {
    boolean foreign = !hasEnvoys && samples > 0;
    if (hasEnvoys) {
      Map<String, Object> counts = new LinkedHashMap<>();
      counts.put("samples", samples);
      counts.put("families", new TreeMap<>(families));
      counts.put("rejected_series", rejectedSeries);
      counts.put("nonzero_rejected", new TreeMap<>(nonzeroRejected));
      // Not every name can be told back, so an absent one is never taken for zero.
      sink.add(
          "",
          "stats_prometheus",
          counts,
          new Page.Readings(new StatValues(numbers, texts), false, Page.Readings.Form.PROMETHEUS));
    }
    families.clear();
    nonzeroRejected.clear();
    numbers = new HashMap<>();
    texts = new HashMap<>();
    samples = 0;
    rejectedSeries = 0;
    hasEnvoys = false;
    return !foreign;
  }
}
