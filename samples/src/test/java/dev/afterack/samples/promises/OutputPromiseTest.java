package dev.afterack.samples.promises;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.Notification;
import dev.afterack.model.Word;
import dev.afterack.samples.ApiContract;
import dev.afterack.samples.Docs;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What Afterack prints, sends and is scraped for, while it watches real Envoys. */
class OutputPromiseTest {
  private static TestBed bed;
  private static Showroom room;
  private static Map<String, Set<String>> labelsByMetric;
  private static List<String> metricTypes;

  @BeforeAll
  static void start() throws IOException {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.DELTA);
    room = new Showroom(bed);
    String scrapes = scrape(room.server) + scrape(room.watchingKubernetes());
    metricTypes = Docs.found("(?m)^# TYPE ((?:xds|afterack)_.*)", scrapes);
    labelsByMetric = new TreeMap<>();
    for (String series : Docs.found("(?m)^((?:xds|afterack)_.*)", scrapes)) {
      labelsByMetric
          .computeIfAbsent(series.replaceFirst("[{ ].*", ""), unused -> new TreeSet<>())
          .addAll(Docs.found("[{,](\\w+)=\"", series));
    }
  }

  @AfterAll
  static void stop() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void metricsAndTheirLabelsAreKept() throws IOException {
    List<String> names = new ArrayList<>(metricTypes);
    labelsByMetric.forEach(
        (metric, labels) -> labels.forEach(label -> names.add(metric + "{" + label + "}")));
    Released.METRICS.assertKeptBy(names);
  }

  /** {@code PrometheusTest} does the same for the {@code xds_} metrics and their specification. */
  @Test
  void thePageListsAfteracksOwnMetricsWithTheirLabels() {
    Map<String, Set<String>> listed = new TreeMap<>();
    for (List<String> row : Docs.table("metrics.md", "Metric")) {
      String labels = row.get(1).replaceAll("\\(.*?\\)|none", "");
      listed.put(row.get(0), new TreeSet<>(Docs.found("(\\w+)", labels)));
    }
    Map<String, Set<String>> own = new TreeMap<>(labelsByMetric);
    own.keySet().removeIf(metric -> metric.startsWith("xds_"));
    assertThat(listed).as("docs/metrics.md").containsExactlyInAnyOrderEntriesOf(own);
  }

  @Test
  void theManualNamesNoOtherMetric() {
    Set<String> known = new TreeSet<>(labelsByMetric.keySet());
    metricTypes.forEach(line -> known.add(line.replaceFirst(" .*", "")));
    for (Docs page : Docs.all()) {
      // Envoy has a field that is named like a metric.
      List<String> named = Docs.found("[`(]((?:xds_(?!config\\b)|afterack_)\\w+)", page.text());
      assertThat(Names.without(named, known))
          .as("metrics in %s that no scrape has", page)
          .isEmpty();
    }
  }

  @Test
  void notificationsAreKept() throws IOException {
    List<String> names = new ArrayList<>();
    names.addAll(Names.inJson("webhook", room.message("webhook"), "labels"));
    names.addAll(Names.words("webhook.body.reason", words(Notification.Reason.values())));
    names.remove("webhook.body.reason = refresh"); // Only Alertmanager is sent those.
    names.addAll(Names.words("webhook.body.status", words(Alert.Status.values())));
    JsonNode alerts = room.message("alertmanager").get("body");
    names.addAll(Names.inJson("alertmanager", alerts, ""));
    names.add("alertmanager[].labels.alertname = " + alerts.at("/0/labels/alertname").asText());
    Released.NOTIFICATIONS.assertKeptBy(names);
  }

  @Test
  void jsonOutputIsKept() throws IOException {
    String server = "--server=" + room.server;
    List<String> names = new ArrayList<>();
    addFields(names, "check", "--admin=" + room.failing.admin().target());
    addFields(names, "check", room.savedDump(room.failing));
    addFields(names, "wait traffic", server, "--proxy=failing", "--fail-fast");
    addFields(names, "alerts", server);
    JsonNode silence =
        addFields(names, "silence add", server, "--code=subset-empty", "--for=1h", "--reason=r");
    addFields(names, "silence list", server);
    addFields(names, "silence remove", server, silence.get("id").asText());
    Released.CLI_FIELDS.assertKeptBy(names);
  }

  @Test
  void exitCodesAreKept() throws IOException {
    String server = "--server=" + room.server;
    Path warned = room.savedDump(room.warned);
    Path config = bed.directory().resolve("fleet.yaml");
    String output = "--output=" + bed.directory().resolve("snapshot.json");
    Map<String, Cli> runs = new TreeMap<>();
    runs.put("check, on a warning", Cli.run("check", warned));
    runs.put("check --strict, on a warning", Cli.run("check --strict", warned));
    runs.put("check, on an error", Cli.run("check", room.savedDump(room.failing)));
    runs.put("check, on bad input", Cli.run("check", config));
    runs.put("check, without an answer", Cli.run("check --admin", room.silent));
    runs.put("wait, on pass", Cli.run("wait traffic --proxy=warned", server));
    runs.put("wait, on fail", Cli.run("wait traffic --proxy=failing --fail-fast", server));
    runs.put("wait, on bad input", Cli.run("wait effective", server));
    runs.put("wait, on unknown", Cli.run("wait traffic --proxy=nobody --timeout=100ms", server));
    runs.put("snapshot, without an answer", Cli.run("snapshot --admin", room.silent, output));
    runs.put("alerts, while one fires", Cli.run("alerts", server));
    runs.put("alerts, without an answer", Cli.run("alerts --server", room.silent));
    runs.put("alerts test, once delivered", Cli.run("alerts test webhook --config", config));
    runs.put("silence, on a refusal", Cli.run("silence remove absent", server));
    runs.put("config check, on a valid file", Cli.run("config check", config));
    runs.put("config check, on a wrong file", Cli.run("config check", warned));
    runs.put("serve, on bad input", Cli.run("serve --unknown"));
    Released.EXIT_CODES.assertKeptBy(
        runs.entrySet().stream()
            .map(run -> run.getKey() + ": " + run.getValue().exitCode())
            .toList());
  }

  private static JsonNode addFields(List<String> names, String command, Object... more)
      throws IOException {
    JsonNode json = Cli.run(command + " --format=json", more).json();
    names.addAll(Names.inJson(command + " ", json, "labels|counts\\.\\w+"));
    return json;
  }

  private static String scrape(URI server) {
    return new ApiContract(server).get("/metrics", 200).asText();
  }

  private static Stream<String> words(Word[] values) {
    return Stream.of(values).map(Word::word);
  }
}
