package dev.afterack.samples.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.MoreExecutors;
import dev.afterack.samples.kube.KubeCluster;
import dev.afterack.samples.kube.Namespace;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The pods lead to two real Envoys, of which one has a broken route. */
@Command(
    name = "budget",
    sortOptions = false,
    showDefaultValues = true,
    description =
        "Watch pods by port-forward through a real kube-apiserver, under Istio's stats matcher, with endpoints changing every second.")
final class BudgetBench implements Runnable {
  private static final Duration BETWEEN_GATES = Duration.ofSeconds(10);
  private static final String SUSPECTS = "selector=role=suspect";

  @Mixin Setting setting = new Setting();

  @Option(names = "--proxies", description = "How many pods are healthy.")
  int proxies = 2_000;

  @Option(names = "--suspects", description = "How many more have a fault.")
  int suspects = 3;

  @Option(names = "--clusters", description = "On each proxy.")
  int clusters = 1_000;

  @Option(names = "--budget", description = "Afterack's kubernetes.maxBytesPerSecond.")
  String budget = "5MB";

  @Option(names = "--seconds", description = "How long to measure.")
  int seconds = 120;

  private final Map<String, Instant> suspectsReadAt = new HashMap<>();
  private final List<Duration> suspectGaps = new ArrayList<>();
  private final List<Duration> gateTimes = new ArrayList<>();

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  public void run() {
    KubeCluster cluster = KubeCluster.shared();
    ScheduledExecutorService churn = Executors.newSingleThreadScheduledExecutor();
    try (TestBed bed = new TestBed(Protocol.DELTA);
        TestBed otherBed = new TestBed(Protocol.DELTA)) {
      LargeProxy healthy = new LargeProxy(bed, clusters, true);
      LargeProxy faulty = new LargeProxy(otherBed, clusters, true);
      faulty.breakRoute();
      Namespace mesh = cluster.namespace("mesh");
      addPods(mesh, "healthy", proxies, healthy);
      addPods(mesh, "suspect", suspects, faulty);
      Path config =
          bed.write(
              Path.of("afterack.yaml"),
              "kubernetes: {kubeconfig: '%s', namespaces: [%s], selector: role, via: port-forward, maxBytesPerSecond: %s}"
                  .formatted(cluster.adminKubeconfig(), mesh.name(), budget));
      Served afterack = Served.start(bed, setting.launcher(), List.of("--config=" + config));
      for (LargeProxy proxy : List.of(healthy, faulty)) {
        churn.scheduleAtFixedRate(proxy::moveEndpoint, 0, 1, TimeUnit.SECONDS);
      }
      try {
        Await.until(
            "the suspects to be flagged",
            () -> {
              afterack.get("/gates/traffic?wait=1s&" + SUSPECTS);
              return afterack.get("/api/v1/proxies?verdict=failing").path("total").asInt()
                  == suspects;
            });
        measure(afterack, cluster);
      } finally {
        MoreExecutors.shutdownAndAwaitTermination(churn, Duration.ofMinutes(1));
      }
    }
  }

  private static void addPods(Namespace mesh, String role, int count, LargeProxy proxy) {
    IntStream.range(0, count)
        .parallel()
        .forEach(
            i ->
                mesh.pod(role + "-" + i, proxy.envoy())
                    .label("role", role)
                    .behindKubelet()
                    .start());
  }

  private void measure(Served afterack, KubeCluster cluster) {
    // The rate is an average, so what the start overdrew must be paid off first.
    Await.pause(BETWEEN_GATES);
    Instant start = Instant.now();
    long before = cluster.kubelet().bytes();
    int gates = 0;
    while (Duration.between(start, Instant.now()).toSeconds() < seconds) {
      if (Duration.between(start, Instant.now()).dividedBy(BETWEEN_GATES) >= gates) {
        askGate(afterack, proxies - 1 - gates++ % proxies);
      }
      noteSuspects(afterack);
      Await.pause(Duration.ofSeconds(1));
    }
    double elapsed = (double) Duration.between(start, Instant.now()).toMillis() / 1e3;
    setting.print(
        "Through the API server, as the kubelet counts",
        "%.2f MB/s",
        (double) (cluster.kubelet().bytes() - before) / 1e6 / elapsed);
    setting.print("Waiting gates that passed", "%d of %d", gateTimes.size(), gates);
    print("Their time to pass", gateTimes);
    print("From one read of a suspect to the next", suspectGaps);
    AfterackApi api = new AfterackApi(afterack.uri());
    long read =
        api.proxies().stream()
            .filter(proxy -> proxy.field("labels").path("role").asText().equals("healthy"))
            .filter(proxy -> proxy.hasEvidenceAfter(start))
            .count();
    setting.print("Healthy proxies read meanwhile", "%d of %d in %.0f s", read, proxies, elapsed);
    api.get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("afterack_kubernetes_poll"))
        .map(line -> line.split(" ", 2))
        .forEach(metric -> setting.print(metric[0], "%s", metric[1]));
    setting.print(
        "History of proxy-unreachable",
        "%d",
        api.items("/api/v1/history?code=proxy-unreachable").size());
  }

  private void askGate(Served afterack, int pod) {
    Instant asked = Instant.now();
    JsonNode answer;
    do {
      answer = afterack.get("/gates/traffic?wait=9s&selector=pod=healthy-" + pod);
      if (answer.path("pass").asBoolean()) {
        gateTimes.add(Duration.between(asked, Instant.now()));
        return;
      }
      noteSuspects(afterack);
    } while (Duration.between(asked, Instant.now()).compareTo(Await.LIMIT) < 0);
    setting.print("A gate stayed shut", "%s", answer.path("reason").asText());
  }

  private void noteSuspects(Served afterack) {
    for (JsonNode proxy : afterack.get("/api/v1/proxies?" + SUSPECTS).path("items")) {
      Instant readAt = Instant.parse(proxy.path("evidenceAt").asText());
      Instant before = suspectsReadAt.put(proxy.path("id").asText(), readAt);
      if (before != null && !before.equals(readAt)) {
        suspectGaps.add(Duration.between(before, readAt));
      }
    }
  }

  private void print(String what, List<Duration> times) {
    double[] sorted =
        times.stream().mapToDouble(time -> (double) time.toMillis() / 1e3).sorted().toArray();
    if (sorted.length == 0) {
      setting.print(what, "never");
    } else {
      setting.print(
          what,
          "median %.1f s, longest %.1f s",
          sorted[sorted.length / 2],
          sorted[sorted.length - 1]);
    }
  }
}
