package dev.afterack.samples.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.afterack.model.FindingCode;
import dev.afterack.samples.Docs;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Prometheus;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Yaml;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sample alerting rules. */
class PrometheusRulesTest {
  private static final Path RULES = Docs.ROOT.resolve("samples/prometheus/afterack.rules.yml");

  @BeforeEach
  void needPrometheus() {
    if (!Prometheus.isInstalled()) {
      RealParts.absent("no prometheus on the PATH");
    }
  }

  @Test
  void theyPassTheirUnitTests() throws IOException, InterruptedException {
    Path tests = RULES.resolveSibling("afterack.rules.test.yml");
    Process promtool =
        new ProcessBuilder("promtool", "test", "rules", tests.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(promtool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(promtool.waitFor()).as(output).isZero();
    assertThat(Files.readString(tests))
        .contains(rules().stream().map(rule -> rule.path("alert").asText()).toList());
  }

  @Test
  void theDocsListThem() throws IOException {
    assertThat(Docs.table("receivers.md", "Alert").stream().map(row -> row.subList(0, 3)).toList())
        .isEqualTo(
            rules().stream()
                .map(
                    rule ->
                        List.of(
                            rule.path("alert").asText(),
                            rule.at("/labels/severity").asText(),
                            rule.path("for").asText()))
                .toList());
  }

  @Test
  void theyNameWhatAfterackServesAndFireOnceInBothLabelModes() throws IOException {
    RealParts.needEnvoy();
    try (var bed = new TestBed(Protocol.DELTA)) {
      List<Envoy> envoys = List.of(brokenEnvoy(bed, "one"), brokenEnvoy(bed, "two"));
      bed.write(
          Path.of("targets.yaml"),
          "[{targets: %s}]"
              .formatted(
                  envoys.stream().map(envoy -> Yaml.quote(envoy.admin().target())).toList()));
      AfterackServer byProxy = afterack(bed, true);
      AfterackServer totals = afterack(bed, false);
      String rules = Files.readString(RULES);
      Path prompt =
          bed.write(Path.of("rules.yml"), rules.replaceAll("(?m)^ *(keep_firing_)?for: .*$", ""));
      Prometheus prometheus =
          new Prometheus(bed)
              .scrape("by-proxy", byProxy.uri())
              .scrape("totals", totals.uri())
              .configure("rule_files: [" + Yaml.quote(prompt.toString()) + "]")
              .start();

      expect(prometheus, "XdsError", "cluster \"gone\" is missing on 2.");
      expect(prometheus, "XdsCertificateExpiring", "The first to expire is \"cert\"");
      expect(prometheus, "AfterackReceiverFailing", "do not reach ops");
      Set<String> named =
          Pattern.compile("\\b(xds|afterack)_\\w+")
              .matcher(rules)
              .results()
              .map(MatchResult::group)
              .collect(Collectors.toSet());
      assertThat(named).contains("xds_findings");
      for (String job : WatchedFleet.JOBS) {
        assertThat(
                prometheus.query("{job='" + job + "'}").stream()
                    .map(sample -> sample.labels().get("__name__"))
                    .distinct())
            .containsAll(named);
      }

      envoys.get(0).stop();
      expect(prometheus, "XdsProxiesUnknown", "50% of proxies");
      byProxy.close();
      totals.close();
      expect(prometheus, "AfterackDown", "Afterack is down");
    }
  }

  @Test
  void theCodesThatTheyNameExist() throws IOException {
    assertThat(
            Pattern.compile("code=\"(.*?)\"")
                .matcher(Files.readString(RULES))
                .results()
                .map(code -> code.group(1)))
        .isNotEmpty()
        .isSubsetOf(Stream.of(FindingCode.values()).map(FindingCode::word).toList());
  }

  /** Waits until this alert fires exactly once for each job, with this in its text. */
  private static void expect(Prometheus prometheus, String name, String text) {
    Await.value(
        () -> name + " with " + text + " among " + prometheus.api("alerts"),
        () -> {
          List<JsonNode> alerts =
              prometheus
                  .api("alerts")
                  .path("alerts")
                  .valueStream()
                  .filter(alert -> alert.at("/labels/alertname").asText().equals(name))
                  .toList();
          boolean asExpected =
              alerts.stream()
                      .map(alert -> alert.at("/labels/job").asText())
                      .sorted()
                      .toList()
                      .equals(WatchedFleet.JOBS)
                  && alerts.stream()
                      .allMatch(
                          alert ->
                              alert
                                  .path("annotations")
                                  .valueStream()
                                  .anyMatch(value -> value.asText().contains(text)));
          return asExpected ? Optional.of(true) : Optional.empty();
        });
  }

  /** Routes to a cluster that it lacks, with a certificate on its last day. */
  private static Envoy brokenEnvoy(TestBed bed, String name) {
    Envoy envoy = bed.envoy(name);
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls("cert"),
            Resources.secret(
                "cert",
                Certificate.authority("CA")
                    .issue("shop.test", Duration.ofDays(-89), Duration.ofDays(1))),
            Resources.routesTo("routes", "gone"),
            Resources.cluster("app"),
            Resources.endpoints("app", bed.freeAddress()));
    return envoy.start();
  }

  private static AfterackServer afterack(TestBed bed, boolean proxyLabel) {
    String config =
        """
        listen: 127.0.0.1:0
        interval: 1s
        grace: 2s
        targets: targets.yaml
        store: {url: "jdbc:h2:mem:%s"}
        metrics: {proxyLabel: %s}
        alerts: {for: 1s, receivers: [{name: ops, webhook: {url: "http://%s"}}]}
        """
            .formatted(UUID.randomUUID(), proxyLabel, bed.freeAddress());
    return bed.own(
        AfterackServer.start("--config=" + bed.write(Path.of(proxyLabel + ".yaml"), config)));
  }

  private static List<JsonNode> rules() throws IOException {
    return new YAMLMapper()
        .readTree(RULES.toFile())
        .path("groups")
        .valueStream()
        .flatMap(group -> group.path("rules").valueStream())
        .toList();
  }
}
