package dev.afterack.server.metrics;

import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** One gauge's series during one scrape. Equal labels merge: a duplicate would fail the scrape. */
final class GaugeFamily {
  private static final int REPLACEMENT_CHARACTER = 0xfffd;

  private final String name;
  private final String help;
  private final BinaryOperator<Double> merge;
  private final String[] labelNames;
  private final Map<Labels, Double> series = new LinkedHashMap<>();

  private GaugeFamily(String name, String help, BinaryOperator<Double> merge, String[] labelNames) {
    this.name = name;
    this.help = help;
    this.merge = merge;
    this.labelNames = labelNames;
  }

  /** A gauge of counts. */
  static GaugeFamily sum(String name, String help, String... labelNames) {
    return new GaugeFamily(name, help, Double::sum, labelNames);
  }

  /** A gauge of times, of which the earliest is the one to worry about. */
  static GaugeFamily min(String name, String help, String... labelNames) {
    return new GaugeFamily(name, help, Double::min, labelNames);
  }

  String name() {
    return name;
  }

  void add(double value, @Nullable String proxy, String... labelValues) {
    Labels labels = labels(labelValues);
    series.merge(proxy == null ? labels : labels.add("proxy", printable(proxy)), value, merge);
  }

  MetricSnapshot snapshot() {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
    series.forEach(
        (labels, value) ->
            gauge.dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null)));
    return gauge.build();
  }

  private Labels labels(String[] values) {
    return Labels.of(
        labelNames, Arrays.stream(values).map(GaugeFamily::printable).toArray(String[]::new));
  }

  /** Replaces what the text format has no escape for, and a terminal or UTF-8 cannot carry. */
  private static String printable(String text) {
    if (text.codePoints().allMatch(GaugeFamily::isPrintable)) {
      return text;
    }
    StringBuilder printable = new StringBuilder();
    text.codePoints()
        .forEach(c -> printable.appendCodePoint(isPrintable(c) ? c : REPLACEMENT_CHARACTER));
    return printable.toString();
  }

  private static boolean isPrintable(int c) {
    return c == '\n'
        || c == '\t'
        || !(Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE);
  }
}
