package dev.afterack.samples.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** One reading of the dashboard, which remembers the queries that nobody has looked at. */
final class Panels {
  final Set<String> unread;
  private final Map<String, Map<String, Double>> results;

  Panels(Map<String, Map<String, Double>> results) {
    this.results = results;
    this.unread = new TreeSet<>(results.keySet());
  }

  Map<String, Double> get(String title) {
    unread.remove(title);
    return Objects.requireNonNull(results.get(title), title);
  }

  void is(String title, double value) {
    has(title, Map.of("", value));
  }

  void has(String title, Map<String, Double> series) {
    assertThat(get(title)).as(title).isEqualTo(series);
  }

  void between(String title, double least, double most, String... series) {
    assertThat(get(title)).as(title).containsKeys(series);
    assertThat(get(title).values())
        .as(title)
        .allSatisfy(value -> assertThat(value).isBetween(least, most));
  }
}
