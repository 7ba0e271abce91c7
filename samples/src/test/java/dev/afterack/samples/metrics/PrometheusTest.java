package dev.afterack.samples.metrics;

import static dev.afterack.samples.metrics.WatchedFleet.ABSENT_CLUSTERS;
import static dev.afterack.samples.metrics.WatchedFleet.AWKWARD;
import static dev.afterack.samples.metrics.WatchedFleet.BY_PROXY;
import static dev.afterack.samples.metrics.WatchedFleet.JOBS;
import static dev.afterack.samples.metrics.WatchedFleet.TOTALS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.samples.Docs;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Prometheus;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The metrics, their specification and the Grafana dashboard, through a real Prometheus. */
class PrometheusTest {
  private static final String HEADLINE = "ACKed but not in effect";
  private static final double DAY = 86_400;

  private WatchedFleet fleet;

  @Test
  void aFaultShowsAndClearsAndNoDataNeverLooksHealthy() throws IOException {
    RealParts.needEnvoy();
    if (!Prometheus.isInstalled()) {
      RealParts.absent("no prometheus on the PATH");
    }
    try (var bed = new TestBed(Protocol.DELTA)) {
      fleet = new WatchedFleet(bed);
      inBothModes((job, panels) -> allIsWell(panels, 3));
      envoyHasTheStatsThatTheSpecificationNames();

      fleet.breakRoutes();
      inBothModes(this::everyPanelShowsTheFault);
      eventually(this::theScrapeIsAsSpecified);
      eventually(this::theDocumentedQueriesAgreeInBothModes);
      eventually(this::variablesNarrowTheDashboard);

      fleet.healRoutes(fleet.edge);
      fleet.awkward.stop();
      fleet.watch(fleet.edge, fleet.spare);
      inBothModes(this::theFaultAndTheRemovedProxyAreGone);

      fleet.edge.stop();
      fleet.spare.stop();
      inBothModes((job, panels) -> nothingIsKnown(panels));

      fleet.stopAfterack();
      inBothModes((job, panels) -> onlyTheOutageShows(panels));
      statsAreGreenOnlyForANumberThatIsCurrent();
    }
  }

  private static void allIsWell(Panels panels, double proxies) {
    Stream.of(HEADLINE, "Failing", "Unknown", "Not listed").forEach(title -> panels.is(title, 0));
    Stream.of("Proxies that are not ok", "Findings", "Resources not in effect")
        .forEach(title -> panels.has(title, Map.of("none", 0.0)));
    panels.is("Proxies", proxies);
    panels.has("Verdicts", Map.of("ok", proxies));
  }

  private void everyPanelShowsTheFault(String job, Panels panels) {
    boolean byProxy = job.equals(BY_PROXY);
    panels.is(HEADLINE, 2);
    panels.is("Failing", 2);
    panels.is("Unknown", 0);
    panels.is("Proxies", 3);
    panels.is("Afterack", 1);
    panels.has("Verdicts", Map.of("failing", 2.0, "ok", 1.0));
    panels.has("What ACKs tell", Map.of("acked", 3.0));
    panels.has(
        "Proxies that are not ok",
        byProxy
            ? Map.of(
                fleet.edge.nodeId() + " acked failing",
                1.0,
                fleet.awkward.nodeId() + " acked failing",
                1.0)
            : Map.of("acked failing", 2.0));
    panels.has("Findings", Map.of("reference-missing error", ABSENT_CLUSTERS + 1.0));
    int listed = byProxy ? 20 : ABSENT_CLUSTERS;
    assertThat(panels.get("Resources not in effect"))
        .hasSize(listed)
        .containsEntry(AWKWARD + " missing cluster", 2.0)
        .containsEntry("gone-01 missing cluster", 1.0);
    panels.is("Not listed", ABSENT_CLUSTERS - listed);
    panels.between("Certificates by expiry", 29 * DAY, 30 * DAY, "cert");
    panels.between("Apply time", 0, 600, "route");
    panels.between("Apply time B", 0, 600, "route");
    panels.between("Evidence age", 0, 60, "admin", "csds");
    panels.is("Database", 1);
    panels.between("Failed polls", 0, 0.5, "admin", "csds");
    panels.between("Heap", 1e6, 1e12, fleet.instance(job));
    panels.between("CPU", 0, 1, fleet.instance(job));
    assertThat(panels.unread).as("queries without an expectation").isEmpty();
  }

  private void theScrapeIsAsSpecified() throws IOException {
    for (String job : JOBS) {
      Map<String, String> specified = new TreeMap<>();
      for (List<String> row : Docs.table("metrics-spec.md", "Metric")) {
        Set<String> labels = new TreeSet<>(List.of(row.get(2).split(", ")));
        labels.removeIf(label -> label.equals("proxy") && job.equals(TOTALS));
        specified.put(row.get(0), row.get(1) + labels);
      }
      if (job.equals(TOTALS)) {
        specified.remove("xds_series_omitted"); // The fleet's caps are not reached.
      }
      JsonNode metadata = fleet.prometheus.api("metadata");
      Set<Map.Entry<String, String>> scraped = new HashSet<>();
      for (Prometheus.Sample sample :
          fleet.prometheus.query("{__name__=~'xds_.*', job='" + job + "'}")) {
        String name =
            sample.labels().getOrDefault("__name__", "").replaceAll("_(bucket|sum|count)$", "");
        Set<String> labels = new TreeSet<>(sample.labels().keySet());
        labels.removeAll(Set.of("__name__", "job", "instance", "le"));
        scraped.add(Map.entry(name, metadata.path(name).path(0).path("type").asText() + labels));
      }
      assertThat(scraped).as(job).containsExactlyInAnyOrderElementsOf(specified.entrySet());
    }
  }

  private void envoyHasTheStatsThatTheSpecificationNames() throws IOException {
    List<String> stats = fleet.edge.admin().get("/stats").body().lines().toList();
    for (List<String> row : Docs.table("metrics-spec.md", "Envoy stat")) {
      for (String name : row.get(0).split(", ", -1)) {
        String pattern = name.replace(".", "\\.").replaceAll("[A-Z]+", "\\\\w+") + ": .*";
        assertThat(stats.stream().anyMatch(line -> line.matches(pattern))).as(name).isTrue();
      }
    }
  }

  private void theDocumentedQueriesAgreeInBothModes() throws IOException {
    for (String job : JOBS) {
      List<Double> totals = new ArrayList<>();
      for (List<String> row : Docs.table("metrics.md", "Question")) {
        String query =
            row.get(1).replaceAll("(xds_\\w+)(?:\\{(.*?)})?", "$1{job='" + job + "', $2}");
        totals.add(
            fleet.prometheus.query(query).stream().mapToDouble(Prometheus.Sample::value).sum());
      }
      assertThat(totals).hasSize(5).startsWith(2.0, 2.0, ABSENT_CLUSTERS + 1.0, 0.0);
      assertThat(totals.get(4)).isStrictlyBetween(0.0, 60.0);
    }
  }

  private void variablesNarrowTheDashboard() throws IOException {
    Map<String, List<String>> choices = dashboard(Map.of("job", BY_PROXY)).choices();
    assertThat(choices)
        .containsEntry("job", JOBS)
        .containsEntry("instance", List.of(fleet.instance(BY_PROXY)));
    assertThat(choices.get("proxy"))
        .contains(fleet.edge.nodeId(), fleet.awkward.nodeId(), fleet.spare.nodeId());
    assertThat(fleet.awkward.nodeId()).contains(AWKWARD);
    assertThat(dashboard(Map.of("job", TOTALS)).choices()).containsEntry("proxy", List.of());

    Panels spare =
        new Panels(dashboard(Map.of("job", BY_PROXY, "proxy", fleet.spare.nodeId())).read());
    allIsWell(spare, 1);
    spare.between("Certificates by expiry", 59 * DAY, 60 * DAY, "cert");
  }

  private void theFaultAndTheRemovedProxyAreGone(String job, Panels panels) {
    allIsWell(panels, 2);
    panels.between("Certificates by expiry", 59 * DAY, 60 * DAY, "cert");
    assertThat(fleet.prometheus.query("{job='" + job + "'}"))
        .noneMatch(
            sample -> sample.labels().values().stream().anyMatch(value -> value.contains(AWKWARD)));
  }

  private static void nothingIsKnown(Panels panels) {
    panels.is("Unknown", 2);
    Stream.of(HEADLINE, "Failing", "Not listed", "Certificates by expiry")
        .forEach(title -> panels.has(title, Map.of()));
    Stream.of("Proxies that are not ok", "Findings", "Resources not in effect")
        .forEach(title -> assertThat(panels.get(title)).as(title).doesNotContainKey("none"));
    assertThat(panels.get("Evidence age").get("admin")).isGreaterThan(3);
    assertThat(panels.get("Failed polls").get("admin")).isPositive();
  }

  private static void onlyTheOutageShows(Panels panels) {
    panels.is("Afterack", 0);
    // Rates look back, and fade by themselves.
    Stream.of("Apply time", "Apply time B", "Failed polls").forEach(panels::get);
    List.copyOf(panels.unread).forEach(title -> panels.has(title, Map.of()));
  }

  /** Grafana paints an empty stat in its base colour, and a range query would show an old value. */
  private void statsAreGreenOnlyForANumberThatIsCurrent() throws IOException {
    assertThat(dashboard(Map.of()).panels())
        .filteredOn(panel -> panel.path("type").asText().equals("stat"))
        .isNotEmpty()
        .allSatisfy(
            stat -> {
              assertThat(stat.at("/targets/0/instant").asBoolean()).isTrue();
              assertThat(stat.at("/fieldConfig/defaults/thresholds/steps/0/color").asText())
                  .isEqualTo("purple");
            });
  }

  private GrafanaDashboard dashboard(Map<String, String> variables) throws IOException {
    return new GrafanaDashboard(fleet.prometheus, variables);
  }

  private void inBothModes(BiConsumer<String, Panels> check) {
    for (String job : JOBS) {
      eventually(() -> check.accept(job, new Panels(dashboard(Map.of("job", job)).read())));
    }
  }

  private static void eventually(ThrowingCallable check) {
    var failure = new AtomicReference<@Nullable Throwable>();
    Await.value(
        () -> "this to pass: " + failure.get(),
        () -> {
          failure.set(catchThrowable(check));
          return failure.get() == null ? Optional.of(true) : Optional.empty();
        });
  }
}
