package dev.afterack.samples.bench;

import static dev.afterack.samples.testbed.Resources.routes;

import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * One warmed Afterack takes on each fleet in turn: it reads it, polls it, answers for all of it and
 * flags a bad push. Its heap is what it lets go of when that fleet leaves, since the JVM's own
 * would flatter the ratio.
 */
@Command(
    name = "growth",
    description = "CPU time and live heap with ten times the proxies, clusters, routes or history.")
final class GrowthBench implements Runnable {
  private static final int FACTOR = 10;
  private static final int INTERVAL_SECONDS = 2;

  private static final int TRANSITIONS = 10_000;

  /** Of every fleet, so that each proxy is polled equally often. */
  private static final Duration TURN = Duration.ofSeconds(4L * INTERVAL_SECONDS);

  /** Polls and writes that are under way still hold some of a fleet that has left. */
  private static final Duration LETTING_GO = Duration.ofSeconds(1);

  private static final List<String> FLEET_WIDE =
      List.of("/api/v1/proxies", "/api/v1/resources", "/api/v1/certificates", "/metrics");

  /** The routes are further ones, all in one virtual host. */
  private record Size(int proxies, int clusters, int routes) {}

  private record Dimension(String name, Size small, Size large) {}

  private static final List<Dimension> DIMENSIONS =
      List.of(
          new Dimension("10 and 100 proxies", new Size(10, 100, 0), new Size(100, 100, 0)),
          new Dimension("100 and 1,000 clusters", new Size(10, 100, 0), new Size(10, 1_000, 0)),
          new Dimension(
              "2,000 and 20,000 routes", new Size(10, 20, 2_000), new Size(10, 20, 20_000)));

  @Mixin Setting setting = new Setting();

  @Override
  public void run() {
    fleets();
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      HistoryGrowth.of(bed, TRANSITIONS / 2);
      HistoryGrowth.Costs small = HistoryGrowth.of(bed, TRANSITIONS);
      HistoryGrowth.Costs large = HistoryGrowth.of(bed, FACTOR * TRANSITIONS);
      print("10,000 and 100,000 transitions, written", small.writing(), large.writing());
      print("The same, read", small.reading(), large.reading());
    }
  }

  private void fleets() {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      FleetWatch watch = warmed(bed);
      Map<Size, Cost> costs = new HashMap<>();
      for (Dimension each : DIMENSIONS) {
        Cost small = costs.computeIfAbsent(each.small(), size -> measure(watch, size));
        print(each.name(), small, measure(watch, each.large()));
      }
    }
  }

  private FleetWatch warmed(TestBed bed) {
    LargeProxy real = new LargeProxy(bed, 20, false);
    try (SimulatedFleet fleet = new SimulatedFleet(real.envoy().admin(), 30, 0)) {
      FleetWatch watch = FleetWatch.start(bed, setting, INTERVAL_SECONDS, fleet);
      serve(watch, real, fleet);
      watch.watch(fleet, proxy -> false);
      return watch;
    }
  }

  private Cost measure(FleetWatch watch, Size size) {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      LargeProxy real = new LargeProxy(bed, size.clusters(), false);
      if (size.routes() > 0) {
        real.envoy().xds().push(routes("table-1", manyRoutes(size))).acked();
      }
      SimulatedFleet fleet = bed.own(new SimulatedFleet(real.envoy().admin(), size.proxies(), 0));
      Usage usage = watch.afterack().usage();
      Duration start = usage.cpu();
      watch.watch(fleet, proxy -> true);
      long began = System.nanoTime();
      serve(watch, real, fleet);
      Duration left = TURN.minusNanos(System.nanoTime() - began);
      if (left.isNegative()) {
        setting.print(
            size.toString(),
            "overran by %.1f s, so it had more polls",
            left.abs().toMillis() / 1e3);
      } else {
        Await.pause(left);
      }
      Duration cpu = usage.cpu().minus(start);
      long heap = Cost.liveHeap(bed, usage.pid());
      watch.watch(fleet, proxy -> false);
      Await.pause(LETTING_GO);
      return new Cost(cpu, heap - Cost.liveHeap(bed, usage.pid()));
    }
  }

  private static void serve(FleetWatch watch, LargeProxy real, SimulatedFleet fleet) {
    watch.awaitOk(fleet);
    watch.detectBadPush(real, fleet);
    FLEET_WIDE.forEach(watch.afterack()::get);
  }

  private static String manyRoutes(Size size) {
    return IntStream.range(0, size.routes())
        .mapToObj(
            i ->
                "{match: {prefix: /%d/}, route: {cluster: '%s'}}"
                    .formatted(i, LargeProxy.service(i % size.clusters())))
        .toList()
        .toString();
  }

  private void print(String what, Cost small, Cost large) {
    setting.print(
        what,
        "CPU %.2f and %.2f s: %.1f times. Live heap %.1f and %.1f MiB: %.1f times",
        small.cpu().toMillis() / 1e3,
        large.cpu().toMillis() / 1e3,
        (double) large.cpu().toMillis() / (double) small.cpu().toMillis(),
        (double) small.heapBytes() / (1 << 20),
        (double) large.heapBytes() / (1 << 20),
        (double) large.heapBytes() / (double) small.heapBytes());
  }
}
