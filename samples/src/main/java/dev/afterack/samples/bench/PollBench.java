package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "poll",
    showDefaultValues = true,
    description = "What a quiet poll costs Envoy's main thread, beside a scrape and a dump.")
final class PollBench implements Runnable {
  private static final int POLLS = 30;
  private static final int REQUESTS = 10;
  private static final Duration QUIET = Duration.ofSeconds(10);

  @Mixin Setting setting = new Setting();

  @Option(names = "--clusters", description = "On the Envoy.")
  int clusters = 1_000;

  @Option(names = "--mesh-stats", description = "Hide stats as Istio does.")
  boolean meshStats;

  @Override
  public void run() {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = new LargeProxy(bed, clusters, meshStats).envoy();
      Usage usage = new Usage(envoy.pid());
      // Envoy flushes its stats on this thread, whoever asks.
      double idleShare = cost(usage, 0, () -> Await.pause(QUIET)) / QUIET.toMillis();
      double scrape = each(usage, idleShare, envoy, "/stats/prometheus");
      double dump = each(usage, idleShare, envoy, "/config_dump?include_eds");

      Served afterack =
          Served.start(
              bed,
              setting.launcher(),
              List.of("--admin", envoy.admin().target(), "--interval", "1s"));
      afterack.awaitPolls(3);
      long before = afterack.polls();
      double polls = cost(usage, idleShare, () -> afterack.awaitPolls(before + POLLS));
      double poll = polls / (double) (afterack.polls() - before);
      setting.print("A quiet poll, slow timers included", "%.1f ms", poll);
      setting.print("A Prometheus scrape", "%.1f ms, %.1f polls", scrape, scrape / poll);
      setting.print("config_dump?include_eds", "%.1f ms, %.1f polls", dump, dump / poll);
    }
  }

  private static double each(Usage usage, double idleShare, Envoy envoy, String path) {
    return cost(
            usage,
            idleShare,
            () -> IntStream.range(0, REQUESTS).forEach(i -> envoy.admin().get(path)))
        / REQUESTS;
  }

  /** In milliseconds, less what the thread would have used anyway. */
  private static double cost(Usage usage, double idleShare, Runnable work) {
    long start = System.nanoTime();
    Duration before = usage.mainThreadCpu();
    work.run();
    return ((double) usage.mainThreadCpu().minus(before).toNanos()
            - idleShare * (double) (System.nanoTime() - start))
        / 1e6;
  }
}
