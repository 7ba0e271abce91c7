package dev.afterack.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Proxy;
import dev.afterack.model.Readiness;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import dev.afterack.model.content.Certificate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final Instant NOW = Instant.ofEpochSecond(1_000_000);
  private static final String AWKWARD = "a\"b\\c\nd 商店 🛒";

  private final List<Proxy> fleet = new ArrayList<>();
  private final Metrics metrics = new Metrics(() -> fleet, Detail.PROXY);
  private final Metrics totals = new Metrics(() -> fleet, Detail.FLEET);

  @Test
  void showsEachProxyAsItIsNow() {
    fleet.add(failing("edge", "shop"));

    assertThat(gauges(metrics))
        .containsExactlyInAnyOrder(
            "xds_proxies{proxy=\"edge\",sync=\"acked\",verdict=\"failing\"} 1.0",
            "xds_proxy_verdict{proxy=\"edge\",verdict=\"failing\"} 1.0",
            "xds_proxy_sync{proxy=\"edge\",sync=\"acked\"} 1.0",
            "xds_resources{proxy=\"edge\",state=\"effective\",type=\"cluster\"} 2.0",
            "xds_resources{proxy=\"edge\",state=\"failed\",type=\"cluster\"} 1.0",
            "xds_resource_state{name=\"shop\",proxy=\"edge\",state=\"failed\",type=\"cluster\"} 1.0",
            "xds_findings{code=\"reference-missing\",proxy=\"edge\",severity=\"error\"} 2.0",
            "xds_certificate_expiry_timestamp_seconds{name=\"shop\",proxy=\"edge\"} 1000060.0",
            "xds_evidence_timestamp_seconds{proxy=\"edge\",source=\"admin\"} 1000000.0",
            "xds_evidence_timestamp_seconds{proxy=\"edge\",source=\"csds\"} 1000000.5");
  }

  @Test
  void seriesVanishWithTheirSubject() {
    fleet.add(failing("edge", "shop"));
    assertThat(series("xds_findings")).isNotEmpty();

    fleet.set(0, proxy("edge", Verdict.OK, List.of(), List.of(), Map.of()));
    assertThat(metrics.scrape())
        .contains("verdict=\"ok\"")
        .doesNotContain("xds_findings{", "xds_resource_state{", "verdict=\"failing\"");

    fleet.clear();
    assertThat(gauges(metrics)).isEmpty();
    assertThat(gauges(totals)).isEmpty();
  }

  @Test
  void withoutTheProxyLabelCountsAddUpAndTheEarliestTimeStands() {
    fleet.add(failing("a", "shop"));
    fleet.add(
        proxy(
            "b",
            Verdict.OK,
            List.of(),
            List.of(),
            Map.of("shop", expiringIn(5)),
            NOW.minusSeconds(9)));
    fleet.add(failing("c", "shop"));

    assertThat(gauges(totals))
        .containsExactlyInAnyOrder(
            "xds_proxies{sync=\"acked\",verdict=\"failing\"} 2.0",
            "xds_proxies{sync=\"acked\",verdict=\"ok\"} 1.0",
            "xds_proxy_verdict{verdict=\"failing\"} 2.0",
            "xds_proxy_verdict{verdict=\"ok\"} 1.0",
            "xds_proxy_sync{sync=\"acked\"} 3.0",
            "xds_resources{state=\"effective\",type=\"cluster\"} 4.0",
            "xds_resources{state=\"failed\",type=\"cluster\"} 2.0",
            "xds_resource_state{name=\"shop\",state=\"failed\",type=\"cluster\"} 2.0",
            "xds_findings{code=\"reference-missing\",severity=\"error\"} 4.0",
            "xds_certificate_expiry_timestamp_seconds{name=\"shop\"} 1000005.0",
            "xds_evidence_timestamp_seconds{source=\"admin\"} 999991.0",
            "xds_evidence_timestamp_seconds{source=\"csds\"} 999991.5");
  }

  @Test
  void withoutTheProxyLabelTheWorstWidestAndSoonestSurviveTheCaps() {
    for (int i = 0; i < 2000; i++) {
      List<ResourceStatus> resources =
          List.of(
              cluster("own-" + i, i == 999 ? ResourceState.REJECTED : ResourceState.PENDING),
              cluster("shared", ResourceState.PENDING));
      fleet.add(
          proxy(
              "p" + i,
              Verdict.FAILING,
              resources,
              List.of(),
              Map.of("cert-" + i, expiringIn(2000 - i))));
    }

    assertThat(gauges(totals))
        .hasSize(500 + 500 + 9)
        .contains(
            "xds_resource_state{name=\"own-999\",state=\"rejected\",type=\"cluster\"} 1.0",
            "xds_resource_state{name=\"shared\",state=\"pending\",type=\"cluster\"} 2000.0",
            "xds_certificate_expiry_timestamp_seconds{name=\"cert-1999\"} 1000001.0",
            "xds_series_omitted{metric=\"xds_resource_state\"} 1501.0",
            "xds_series_omitted{metric=\"xds_certificate_expiry_timestamp_seconds\"} 1500.0");
  }

  @Test
  void theWorstResourcesSurviveTheCapAndAllAreCounted() {
    List<ResourceStatus> resources = new ArrayList<>();
    IntStream.range(0, 100).forEach(i -> resources.add(cluster("a" + i, ResourceState.PENDING)));
    resources.add(cluster("z", ResourceState.REJECTED));
    fleet.add(proxy("edge", Verdict.FAILING, resources, List.of(), Map.of()));

    assertThat(series("xds_resource_state"))
        .hasSize(20)
        .anyMatch(line -> line.contains("name=\"z\""));
    assertThat(series("xds_series_omitted"))
        .containsExactly("xds_series_omitted{metric=\"xds_resource_state\",proxy=\"edge\"} 81.0");
    assertThat(series("xds_resources"))
        .contains("xds_resources{proxy=\"edge\",state=\"pending\",type=\"cluster\"} 100.0");
  }

  @Test
  void countsApplyTimesAndPolls() {
    metrics.observe(applied(Duration.ofSeconds(2), Duration.ofSeconds(-1)));
    metrics.polled("admin", true);
    AtomicLong healthy = new AtomicLong(1);
    metrics.gauge("afterack_store_healthy", "Whether history is being written.", healthy::get);
    healthy.set(0);

    assertThat(series(""))
        .contains(
            "xds_apply_duration_seconds_bucket{type=\"route\",le=\"1.0\"} 1",
            "xds_apply_duration_seconds_bucket{type=\"route\",le=\"2.5\"} 2",
            "xds_apply_duration_seconds_sum{type=\"route\"} 2.0",
            "xds_apply_duration_seconds_count{type=\"secret\"} 0",
            "afterack_polls_total{result=\"ok\",source=\"admin\"} 1.0",
            "afterack_polls_total{result=\"error\",source=\"admin\"} 0.0",
            "afterack_store_healthy 0.0");
    assertThat(totals.scrape()).doesNotContain("afterack_polls");
  }

  @Test
  void labelValuesStayText() {
    fleet.addAll(
        List.of(failing(AWKWARD, "shop"), failing("x\0", "shop"), failing("x\ud800", "shop")));

    assertThat(series("xds_proxy_sync"))
        .containsExactlyInAnyOrder(
            "xds_proxy_sync{proxy=\"a\\\"b\\\\c\\nd 商店 🛒\",sync=\"acked\"} 1.0",
            "xds_proxy_sync{proxy=\"x\ufffd\",sync=\"acked\"} 2.0");
  }

  @Test
  void promtoolHasNoComplaint() throws Exception {
    fleet.addAll(
        List.of(failing("edge", "shop"), failing(AWKWARD, AWKWARD), failing("\r\0\ud800", "")));
    metrics.observe(applied(Duration.ofSeconds(2)));
    metrics.polled("csds", false);
    metrics.gauge("afterack_store_healthy", "Whether history is being written.", () -> 1);

    assertThat(promtool(metrics.scrape())).isEqualTo("exit 0: ");
    assertThat(promtool(totals.scrape())).isEqualTo("exit 0: ");
    assertThat(promtool("badName_total 1\n")).doesNotStartWith("exit 0");
  }

  private static String promtool(String scrape) throws Exception {
    Process process;
    try {
      process =
          new ProcessBuilder("promtool", "check", "metrics").redirectErrorStream(true).start();
    } catch (IOException e) {
      assumeTrue("true".equals(System.getenv("CI")), "promtool is not on PATH");
      throw e;
    }
    try (var input = process.getOutputStream()) {
      input.write(scrape.getBytes(StandardCharsets.UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return "exit " + process.waitFor() + ": " + output.strip();
  }

  private List<String> series(String prefix) {
    return metrics.scrape().lines().filter(line -> line.startsWith(prefix)).toList();
  }

  private static List<String> gauges(Metrics from) {
    return from.scrape().lines().filter(line -> line.matches("xds_(?!apply_).*")).toList();
  }

  private static Certificate expiringIn(int seconds) {
    return new Certificate("1", "", NOW, NOW.plusSeconds(seconds), List.of());
  }

  private static Outcome applied(Duration... times) {
    return new Outcome(
        failing("edge", "shop").assessment(),
        Memory.EMPTY,
        false,
        List.of(),
        Arrays.stream(times).map(took -> new Outcome.Applied(ResourceType.ROUTE, took)).toList());
  }

  private static Proxy failing(String id, String name) {
    return proxy(
        id,
        Verdict.FAILING,
        List.of(
            cluster(name, ResourceState.FAILED),
            cluster("one", ResourceState.EFFECTIVE),
            cluster("two", ResourceState.EFFECTIVE)),
        List.of(missing("three"), missing("four")),
        Map.of(name, expiringIn(60)));
  }

  private static Finding missing(String name) {
    return new Finding(
        FindingCode.REFERENCE_MISSING,
        Severity.ERROR,
        new ResourceKey(ResourceType.CLUSTER, name),
        List.of(),
        List.of(),
        "",
        "",
        List.of(),
        NOW);
  }

  private static ResourceStatus cluster(String name, ResourceState state) {
    return new ResourceStatus(
        new ResourceKey(ResourceType.CLUSTER, name),
        state,
        true,
        "",
        null,
        null,
        null,
        null,
        NOW,
        List.of(),
        List.of());
  }

  private static Proxy proxy(
      String id,
      Verdict verdict,
      List<ResourceStatus> resources,
      List<Finding> findings,
      Map<String, Certificate> certificates) {
    return proxy(id, verdict, resources, findings, certificates, NOW);
  }

  private static Proxy proxy(
      String id,
      Verdict verdict,
      List<ResourceStatus> resources,
      List<Finding> findings,
      Map<String, Certificate> certificates,
      Instant readAt) {
    SortedMap<ResourceKey, ResourceStatus> byKey = new TreeMap<>();
    resources.forEach(resource -> byKey.put(resource.key(), resource));
    return new Proxy(
        id,
        Map.of(),
        new Assessment(
            verdict,
            "",
            Sync.ACKED,
            readAt,
            readAt.plusMillis(500),
            Instant.MAX,
            null,
            null,
            findings,
            byKey,
            new TreeMap<>(),
            List.of(),
            certificates,
            Map.of(),
            new Readiness(null, NOW, true, Set.of(), ""),
            false));
  }
}
