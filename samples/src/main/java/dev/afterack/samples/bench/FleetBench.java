package dev.afterack.samples.bench;

import com.google.common.util.concurrent.MoreExecutors;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
  private static final Duration PATIENCE = Duration.ofMinutes(20);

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

  @Option(names = "--stuck", paramLabel = "PERCENT", description = "Proxies that hang or trickle.")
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
      Served afterack = watch(bed, setting, fleet, interval);
      ScheduledExecutorService churn = churn(real, fleet, moves != null ? moves : clusters / 100);
      try {
        measure(afterack, fleet);
        if (gates) {
          askGates(afterack);
        }
      } finally {
        MoreExecutors.shutdownAndAwaitTermination(churn, Duration.ofMinutes(1));
      }
      real.breakRoute();
      fleet.recordAnew();
      Duration flagged =
          until(
              () ->
                  afterack.get("/api/v1/problems?severity=error").at("/items/0/proxyCount").asInt()
                      == fleet.answering());
      setting.print(
          "A bad push is flagged on every proxy after", "%.1f s", flagged.toMillis() / 1e3);
      setting.print(
          "Errors that it makes",
          "%d",
          afterack.get("/api/v1/problems?severity=error").path("total").asInt());
      setting.print("Peak resident memory", "%d MiB", afterack.usage().peakResidentMib());
    }
  }

  /** Returns once every proxy that answers is ok, and has had a regular poll. */
  static Served watch(TestBed bed, Setting setting, SimulatedFleet fleet, int interval) {
    String urls =
        IntStream.range(0, fleet.size())
            .mapToObj(i -> '"' + fleet.url(i) + '"')
            .collect(Collectors.joining(","));
    Path targets =
        bed.write(bed.directory().resolve("targets.json"), "[{\"targets\": [" + urls + "]}]");
    Served afterack =
        Served.start(
            bed,
            setting.launcher(),
            List.of("--targets", targets.toString(), "--interval", interval + "s"));
    Duration first =
        until(
            () -> afterack.get("/api/v1/summary").at("/verdicts/ok").asInt() == fleet.answering());
    setting.print(
        "Every proxy is first read after",
        "%d s, with %d s of CPU",
        first.toSeconds(),
        afterack.usage().cpu().toSeconds());
    Await.pause(Duration.ofSeconds(interval));
    return afterack;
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

  /** The two take turns, so that both meet the same pauses. The first turn only warms up. */
  private void askGates(Served afterack) {
    List<String> paths = List.of("/-/healthy", "/gates/traffic?proxy=proxy-" + (proxies - 1));
    Map<String, LongStream.Builder> latencies = new LinkedHashMap<>();
    for (int turn = 0; turn <= 6; turn++) {
      for (String path : paths) {
        long[] micros = GateLoad.latencies(afterack.uri(), path, Duration.ofSeconds(4)).toArray();
        if (turn > 0) {
          Arrays.stream(micros)
              .forEach(latencies.computeIfAbsent(path, any -> LongStream.builder()));
        }
      }
    }
    latencies.forEach(
        (path, all) -> {
          long[] sorted = all.build().sorted().toArray();
          setting.print(
              path,
              "median %.1f ms, p99 %.1f ms",
              sorted[sorted.length / 2] / 1e3,
              sorted[sorted.length * 99 / 100] / 1e3);
        });
  }

  private static Duration until(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new TestBedException(
            "Afterack did not keep up within " + PATIENCE.toMinutes() + " minutes.");
      }
      Await.pause(Duration.ofMillis(500));
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
