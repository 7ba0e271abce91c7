package dev.afterack.samples.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** What Afterack says of one proxy. Resources, gate and metrics are each read once, on demand. */
public final class ProxyView {
  private final JsonNode json;
  private final Supplier<List<JsonNode>> resources;
  private final Supplier<Gate> gate;
  private final Supplier<String> metrics;

  ProxyView(AfterackApi api, JsonNode json) {
    this.json = json;
    String id = json.path("id").asText();
    resources =
        Suppliers.memoize(
            () -> api.items("/api/v1/proxies/" + AfterackApi.encode(id) + "/resources"));
    gate = Suppliers.memoize(() -> api.trafficGate(id));
    metrics = Suppliers.memoize(() -> api.get("/metrics").body());
  }

  public String id() {
    return json.path("id").asText();
  }

  public String verdict() {
    return json.path("verdict").asText();
  }

  public JsonNode field(String name) {
    return json.path(name);
  }

  public List<Finding> findings() {
    return json.path("findings").valueStream().map(one -> Finding.of(id(), one)).toList();
  }

  public List<JsonNode> resources() {
    return resources.get();
  }

  public Gate gate() {
    return gate.get();
  }

  public boolean hasEvidenceAfter(Instant time) {
    JsonNode at = json.path("evidenceAt");
    return at.isTextual() && Instant.parse(at.asText()).isAfter(time);
  }

  JsonNode resource(String type, String name) {
    return resources().stream()
        .filter(r -> r.path("type").asText().equals(type) && r.path("name").asText().equals(name))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** The sum of this proxy's series that have these labels. */
  double metric(String name, Map<String, String> labels) {
    var wanted = new HashMap<>(labels);
    wanted.put("proxy", id());
    return metrics
        .get()
        .lines()
        .filter(line -> line.startsWith(name + "{"))
        .filter(line -> wanted.entrySet().stream().allMatch(label -> hasLabel(line, label)))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf('}') + 1)))
        .sum();
  }

  static boolean says(String text, String phrase) {
    return text.toLowerCase(Locale.ROOT).contains(phrase.toLowerCase(Locale.ROOT));
  }

  private static boolean hasLabel(String line, Map.Entry<String, String> label) {
    String value = label.getValue().replace("\\", "\\\\").replace("\"", "\\\"");
    String pair = label.getKey() + "=\"" + value + "\"";
    return line.contains("{" + pair) || line.contains("," + pair);
  }

  @Override
  public String toString() {
    var text =
        new StringBuilder(
            "proxy %s: verdict %s, sync %s, %s, visibility %s"
                .formatted(id(), verdict(), field("sync").asText(), gate(), field("visibility")));
    findings().forEach(finding -> text.append("\n  ").append(finding));
    for (JsonNode resource : resources()) {
      text.append(
          "\n  %s %s is %s, serving=%s: %s"
              .formatted(
                  resource.path("type").asText(),
                  resource.path("name").asText(),
                  resource.path("state").asText(),
                  resource.path("serving"),
                  resource.path("reason").asText()));
    }
    return text.toString();
  }
}
