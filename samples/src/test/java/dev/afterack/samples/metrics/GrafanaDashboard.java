package dev.afterack.samples.metrics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.Docs;
import dev.afterack.samples.testbed.Prometheus;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shipped dashboard with its variables set, as far as its queries go. */
final class GrafanaDashboard {
  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");

  private final JsonNode json;
  private final Prometheus prometheus;
  private final Map<String, String> variables = new HashMap<>();

  /** Variables that are not {@code chosen} are at All. */
  GrafanaDashboard(Prometheus prometheus, Map<String, String> chosen) throws IOException {
    this.prometheus = prometheus;
    json = new ObjectMapper().readTree(Docs.ROOT.resolve("samples/grafana/afterack.json").toFile());
    variables.put("__rate_interval", "10m");
    for (JsonNode variable : json.at("/templating/list")) {
      if (variable.has("allValue")) {
        variables.put(variable.path("name").asText(), variable.path("allValue").asText());
      }
    }
    variables.putAll(chosen);
  }

  List<JsonNode> panels() {
    return json.path("panels").valueStream().filter(panel -> panel.has("targets")).toList();
  }

  /**
   * What each query returns now, by its panel's title; from a panel's second query on, with its
   * letter. A series goes by its label values, in the order of their names.
   */
  Map<String, Map<String, Double>> read() {
    Map<String, Map<String, Double>> results = new LinkedHashMap<>();
    for (JsonNode panel : panels()) {
      for (JsonNode target : panel.path("targets")) {
        String letter = target.path("refId").asText();
        Map<String, Double> series = new TreeMap<>();
        for (Prometheus.Sample sample : prometheus.query(filledIn(target.path("expr").asText()))) {
          series.put(String.join(" ", sample.labels().values()), sample.value());
        }
        results.put(
            panel.path("title").asText() + (letter.equals("A") ? "" : " " + letter), series);
      }
    }
    return results;
  }

  /** What each variable's menu offers. */
  Map<String, List<String>> choices() {
    Map<String, List<String>> choices = new HashMap<>();
    for (JsonNode variable : json.at("/templating/list")) {
      Matcher query = LABEL_VALUES.matcher(variable.path("query").asText());
      if (query.matches()) {
        JsonNode values =
            prometheus.api(
                "label/" + query.group(2) + "/values", "match[]", filledIn(query.group(1)));
        choices.put(
            variable.path("name").asText(), values.valueStream().map(JsonNode::asText).toList());
      }
    }
    return choices;
  }

  private String filledIn(String query) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(query)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    Objects.requireNonNull(variables.get(found.group(1)), found.group())));
  }
}
