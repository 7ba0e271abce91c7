package dev.afterack.samples.bench;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    sortOptions = false,
    showDefaultValues = true,
    description =
        "Let proxies, resources, faults and clients come and go. Exits 1 if Afterack keeps growing.")
final class SoakBench implements Callable<Integer> {
  /** Out of step with the pruning, which comes each minute, or a median would follow its phase. */
  private static final Duration SAMPLE_EVERY = Duration.ofSeconds(13);

  private static final int CLUSTERS = 20;

  @Mixin Setting setting = new Setting();

  @Option(names = "--minutes", description = "How long. Caches and history fill in the first few.")
  int minutes = 30;

  @Option(names = "--retention", paramLabel = "DURATION", description = "Of Afterack's history.")
  String retention = "1m";

  /** What had been done by the end of a third, and the samples of that third. */
  private record Third(Map<String, Long> work, List<Vitals> samples) {}

  @Override
  public Integer call() {
    if (minutes < 1) {
      System.err.println("--minutes: " + minutes + " (expected: at least 1)");
      return 2;
    }
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      LargeProxy real = new LargeProxy(bed, CLUSTERS, false);
      // One joins every two seconds, and the rest allows for the start and the last sample.
      SimulatedFleet fleet =
          bed.own(new SimulatedFleet(real.envoy().admin(), (minutes + 5) * 30, 0));
      PassingProxies proxies = new PassingProxies(bed, real.envoy(), fleet);
      PassingResources resources = new PassingResources(bed, real.envoy(), fleet);
      Backend webhook = bed.backend("webhook");
      Served afterack = serve(bed, proxies.targets(), webhook);
      PassingClients clients = bed.own(new PassingClients(afterack, resources::latestName));
      ScheduledExecutorService threads = Executors.newScheduledThreadPool(4);
      try {
        List<Future<?>> chores =
            List.of(
                threads.scheduleAtFixedRate(proxies::replaceSimulated, 0, 2, TimeUnit.SECONDS),
                threads.scheduleAtFixedRate(proxies::replaceReal, 0, 30, TimeUnit.SECONDS),
                threads.scheduleAtFixedRate(resources::step, 0, 8, TimeUnit.SECONDS),
                threads.scheduleAtFixedRate(clients::step, 0, 1, TimeUnit.SECONDS));
        List<Third> thirds = new ArrayList<>();
        long start = System.nanoTime();
        Duration cpu = afterack.usage().cpu();
        while (thirds.size() < 3) {
          List<Vitals> samples = sampleThird(bed, afterack, chores, start, thirds.size());
          thirds.add(
              new Third(
                  Map.of(
                      "Proxies that passed through", clients.proxiesSeen(),
                      "Alert messages delivered", (long) webhook.requests(),
                      "Requests answered", clients.answered(),
                      "Streams and waits dropped", clients.dropped()),
                  samples));
        }
        setting.print(
            "Afterack's CPU",
            "%.2f cores",
            (double) afterack.usage().cpu().minus(cpu).toSeconds() / 60 / minutes);
        return report(thirds) ? 0 : 1;
      } finally {
        MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofMinutes(1));
      }
    }
  }

  private Served serve(TestBed bed, Path targets, Backend webhook) {
    Path config =
        bed.write(
            Path.of("afterack.yaml"),
            """
            interval: 3s
            grace: 3s
            targets: %s
            csds: %s
            history: {retention: %s}
            alerts:
              for: 1s
              groupWait: 1s
              receivers: [{name: hook, webhook: {url: "http://%s/"}}]
            """
                .formatted(targets, bed.controlPlane().address(), retention, webhook.address()));
    return Served.start(bed, setting.launcher(), List.of("--config", config.toString()));
  }

  private List<Vitals> sampleThird(
      TestBed bed, Served afterack, List<Future<?>> chores, long start, int third) {
    List<Vitals> samples = new ArrayList<>();
    long each = Duration.ofMinutes(minutes).dividedBy(3).dividedBy(SAMPLE_EVERY);
    while (samples.size() < each) {
      Duration due = SAMPLE_EVERY.multipliedBy(third * each + samples.size() + 1);
      Await.pause(Duration.ofNanos(Math.max(0, start + due.toNanos() - System.nanoTime())));
      // A chore ends only by failing, and an idle Afterack would level off too.
      chores.stream().filter(Future::isDone).forEach(Futures::getUnchecked);
      Vitals sample = Vitals.of(afterack, bed.directory());
      System.out.printf("%5d s  %s%n", due.toSeconds(), sample.brief());
      samples.add(sample);
    }
    return samples;
  }

  /** Returns whether work went on throughout, and everything levelled off. */
  private boolean report(List<Third> thirds) {
    setting.print("By third of the run", "%9s %9s %9s", "first", "middle", "last");
    boolean good = true;
    for (String what : new TreeSet<>(thirds.get(0).work().keySet())) {
      long[] sums =
          thirds.stream().mapToLong(third -> third.work().getOrDefault(what, 0L)).toArray();
      boolean wentOn = sums[0] < sums[1] && sums[1] < sums[2];
      setting.print(
          what,
          "%9d %9d %9d%s",
          sums[0],
          sums[1] - sums[0],
          sums[2] - sums[1],
          wentOn ? "" : "  STOPPED");
      good &= wentOn;
    }
    for (Level.Measure measure : thirds.get(0).samples().get(0).figures().keySet()) {
      Level level =
          Level.of(
              measure,
              thirds.stream()
                  .map(third -> third.samples().stream().map(one -> one.figure(measure)).toList())
                  .toList());
      setting.print(
          measure.name(),
          "%9d %9d %9d  %s (at most %d)",
          level.first(),
          level.middle(),
          level.last(),
          level.holds() ? "level" : "GROWS",
          level.limit());
      good &= level.holds();
    }
    List<Vitals> middle = thirds.get(1).samples();
    List<Vitals> last = thirds.get(2).samples();
    last.get(last.size() - 1)
        .grownSince(middle.get(middle.size() - 1))
        .forEach(
            (type, bytes) ->
                setting.print("Grew most in the last third", "%6d KiB %s", bytes >> 10, type));
    return good;
  }
}
