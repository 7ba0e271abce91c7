package dev.afterack.samples.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.MoreExecutors;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fleet",
    sortOptions = false,
    showDefaultValues = true,
    description = "Watch a simulated fleet under churn, ask its gates, and then break it.")
final class FleetBench implements Runnable {
  private static final Duration GATE_WARMING = Duration.ofSeconds(8);

  @Mixin Setting setting = new Setting();

  @Option(names = "--proxies", description = "How many.")
  int proxies = 2_000;

  @Option(names = "--clusters", description = "On each proxy.")
  int clusters = 1_000;

  @Option(names = "--interval", paramLabel = "SECONDS", description = "Afterack's.")
  int interval = 15;

  @Option(
      names = "--seconds",
      description = "How long to measure. Ten intervals take in the slow timers.")
  int seconds = 150;

  @Option(
      names = "--moves",
      description = "Endpoint changes a minute. By default, one for every 100 clusters.")
  @Nullable Integer moves;

  @Option(
      names = "--stuck",
      paramLabel = "PERCENT",
      description =
          "Of each 100 proxies, how many hang or trickle. The bad push is made again without them.")
  int stuck;

  @Option(names = "--mesh-stats", description = "Hide stats as Istio does.")
  boolean meshStats;

  @Option(names = "--gates", description = "Also ask one proxy's gate 1,000 times a second.")
  boolean gates;

  @Override
  public void run() {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      LargeProxy real = new LargeProxy(bed, clusters, meshStats);
      SimulatedFleet fleet = bed.own(new SimulatedFleet(real.envoy().admin(), proxies, stuck));
      FleetWatch watch = watch(bed, setting, fleet, interval);
      Served afterack = watch.afterack();
      ScheduledExecutorService churn = churn(real, fleet, moves != null ? moves : clusters / 100);
      try {
        measure(afterack, fleet);
        if (gates) {
          askGates(afterack, fleet);
        }
      } finally {
        MoreExecutors.shutdownAndAwaitTermination(churn, Duration.ofMinutes(1));
      }
      print("A bad push is flagged", watch.detectBadPush(real, fleet));
      setting.print(
          "Errors that it makes",
          "%d",
          afterack.get("/api/v1/problems?severity=error").path("total").asInt());
      setting.print("Peak resident memory", "%d MiB", afterack.usage().peakResidentMib());
      if (stuck > 0) {
        compareStuck(watch, real, fleet);
      }
    }
  }

  /** Targets that time out are left alone for ever longer, so new ones are the hardest case. */
  private void compareStuck(FleetWatch watch, LargeProxy real, SimulatedFleet fleet) {
    List<JsonNode> failing =
        new AfterackApi(watch.afterack().uri()).items("/api/v1/sources?ok=false");
    setting.print(
        "Targets that time out",
        "%d hanging, %d trickling",
        saying("did not answer", failing),
        saying("did not finish answering", failing));
    watch.watch(fleet, proxy -> !fleet.isStuck(proxy));
    mend(watch, real, fleet);
    print("The same without those targets", watch.detectBadPush(real, fleet));
    mend(watch, real, fleet);
    watch.watch(fleet, proxy -> true);
    print("The same as they all begin to hang", watch.detectBadPush(real, fleet));
  }

  private static long saying(String words, List<JsonNode> sources) {
    return sources.stream().filter(source -> source.path("error").asText().contains(words)).count();
  }

  private static void mend(FleetWatch watch, LargeProxy real, SimulatedFleet fleet) {
    real.mendRoute();
    fleet.recordAnew();
    watch.awaitOk(fleet);
  }

  private void print(String what, FleetWatch.Detection detection) {
    setting.print(
        what,
        "on half of the proxies after %.1f s, on all after %.1f s",
        detection.half().toMillis() / 1e3,
        detection.all().toMillis() / 1e3);
  }

  /** Returns once every proxy that answers is ok, and has had a regular poll. */
  static FleetWatch watch(TestBed bed, Setting setting, SimulatedFleet fleet, int interval) {
    FleetWatch watch = FleetWatch.start(bed, setting, interval, fleet);
    Duration first = watch.awaitOk(fleet);
    setting.print(
        "Every proxy is first read after",
        "%d s, with %d s of CPU",
        first.toSeconds(),
        watch.afterack().usage().cpu().toSeconds());
    Await.pause(Duration.ofSeconds(interval));
    return watch;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  static ScheduledExecutorService churn(LargeProxy real, SimulatedFleet fleet, int perMinute) {
    ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    if (perMinute > 0) {
      thread.scheduleAtFixedRate(
          () -> {
            real.moveEndpoint();
            fleet.recordAnew();
          },
          0,
          60_000 / perMinute,
          TimeUnit.MILLISECONDS);
    }
    return thread;
  }

  private void measure(Served afterack, SimulatedFleet fleet) {
    Duration late = Duration.ofSeconds(interval).multipliedBy(3).dividedBy(2);
    fleet.leftAloneOver(late);
    long transitions = transitions(afterack);
    fleet.takeBytesSent();
    Duration cpu = afterack.usage().cpu();
    Await.pause(Duration.ofSeconds(seconds));
    double cpuMillis = (double) afterack.usage().cpu().minus(cpu).toMillis();
    setting.print(
        "CPU",
        "%.2f cores, %.1f ms a poll",
        cpuMillis / 1e3 / seconds,
        cpuMillis * interval / seconds / fleet.answering());
    Map<String, Long> sent = fleet.takeBytesSent();
    long bytes = sent.values().stream().mapToLong(Long::longValue).sum();
    setting.print("Read from proxies", "%.1f MB/s", (double) bytes / 1e6 / seconds);
    sent.forEach(
        (request, part) -> {
          if (part * 50 > bytes) {
            setting.print("", "%2d%% %s", 100 * part / bytes, request);
          }
        });
    setting.print("Proxies that missed a poll", "%d", fleet.leftAloneOver(late));
    setting.print(
        "Proxies that are ok",
        "%d of %d",
        afterack.get("/api/v1/summary").at("/verdicts/ok").asInt(),
        fleet.answering());
    setting.print("Transitions written", "%d", transitions(afterack) - transitions);
  }

  private static long transitions(Served afterack) {
    return afterack.get("/api/v1/history?limit=1").path("total").asLong();
  }

  private void askGates(Served afterack, SimulatedFleet fleet) {
    int last =
        IntStream.range(0, proxies).filter(proxy -> !fleet.isStuck(proxy)).max().orElseThrow();
    List<String> paths = List.of("/-/healthy", "/gates/traffic?proxy=proxy-" + last);
    GateLoad.of(afterack.uri(), paths, GATE_WARMING);
    List<GateLoad.Latencies> both =
        GateLoad.of(afterack.uri(), paths, Duration.ofSeconds(2L * interval));
    for (int i = 0; i < paths.size(); i++) {
      GateLoad.Latencies one = both.get(i);
      setting.print(
          paths.get(i),
          "median %.2f ms, p90 %.2f ms, p99 %.2f ms; %d of %d were 503",
          one.millisAt(50),
          one.millisAt(90),
          one.millisAt(99),
          one.refused(),
          one.micros().size());
    }
    setting.print(
        "The gate's p99",
        "%.2f times the other",
        both.get(1).millisAt(99) / both.get(0).millisAt(99));
  }
}
