package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prometheus",
    showDefaultValues = true,
    description =
        "Afterack's CPU beside that of a real Prometheus, on the same simulated proxies at once.")
final class PrometheusBench implements Runnable {
  private static final int INTERVAL = 15;

  @Mixin Setting setting = new Setting();

  @Option(names = "--proxies", description = "Of 1,000 clusters each.")
  int proxies = 10;

  @Option(names = "--seconds", description = "How long to measure.")
  int seconds = 150;

  @Override
  public void run() {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      LargeProxy real = new LargeProxy(bed, 1_000, false);
      SimulatedFleet fleet = bed.own(new SimulatedFleet(real.envoy().admin(), proxies, 0));
      Usage prometheus = scrape(bed, fleet);
      Usage afterack = FleetBench.watch(bed, setting, fleet, INTERVAL).afterack().usage();
      // Prometheus's first scrape of each target, which makes its series, is not counted.
      Await.pause(Duration.ofSeconds(INTERVAL));
      Duration theirs = prometheus.cpu();
      Duration ours = afterack.cpu();
      fleet.takeBytesSent();
      Await.pause(Duration.ofSeconds(seconds));
      double theirCores = (double) prometheus.cpu().minus(theirs).toMillis() / 1e3 / seconds;
      double ourCores = (double) afterack.cpu().minus(ours).toMillis() / 1e3 / seconds;
      double scraped =
          (double) fleet.takeBytesSent().getOrDefault("/stats/prometheus", 0L) / 1e6 / seconds;
      setting.print(
          "Prometheus",
          "%.3f cores, %d MiB, reading %.1f MB/s",
          theirCores,
          prometheus.peakResidentMib(),
          scraped);
      setting.print(
          "Afterack",
          "%.3f cores, %d MiB, 1/%.1f of its CPU",
          ourCores,
          afterack.peakResidentMib(),
          theirCores / ourCores);
    }
  }

  private static Usage scrape(TestBed bed, SimulatedFleet fleet) {
    List<String> targets =
        IntStream.range(0, fleet.size())
            .mapToObj(proxy -> URI.create(fleet.url(proxy)))
            .map(
                url ->
                    "{targets: ['%s'], labels: {__metrics_path__: %s/stats/prometheus, instance: %s}}"
                        .formatted(url.getAuthority(), url.getPath(), url.getPath()))
            .toList();
    String config =
        "scrape_configs: [{job_name: envoy, scrape_interval: %ds, scrape_timeout: %ds, static_configs: %s}]"
            .formatted(INTERVAL, INTERVAL, targets);
    Path home = bed.directory().resolve("prometheus");
    List<String> command =
        List.of(
            "prometheus",
            "--config.file=" + bed.write(home.resolve("prometheus.yml"), config),
            "--storage.tsdb.path=" + home.resolve("data"),
            "--web.listen-address=" + bed.freeAddress());
    return new Usage(bed.own(ChildProcess.start(command, home.resolve("log"))).pid());
  }
}
