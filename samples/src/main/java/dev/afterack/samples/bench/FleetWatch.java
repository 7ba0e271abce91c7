package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** An Afterack whose targets are simulated proxies, and can be changed. */
record FleetWatch(TestBed bed, Path targets, Served afterack) {
  private static final Duration PATIENCE = Duration.ofMinutes(20);
  private static final Duration LOOK = Duration.ofMillis(250);

  /** From a bad push until so many proxies are flagged. */
  record Detection(Duration half, Duration all) {}

  static FleetWatch start(TestBed bed, Setting setting, int interval, SimulatedFleet fleet) {
    Path targets = bed.write(Path.of("targets.json"), listing(urls(fleet, proxy -> true)));
    List<String> flags = List.of("--targets", targets.toString(), "--interval", interval + "s");
    return new FleetWatch(bed, targets, Served.start(bed, setting.launcher(), flags));
  }

  /** Makes these its only targets, and returns when it has taken them on. */
  void watch(SimulatedFleet fleet, IntPredicate wanted) {
    List<String> urls = urls(fleet, wanted);
    bed.write(targets, listing(urls));
    until(() -> afterack.get("/api/v1/summary").path("proxies").asInt(-1) == urls.size());
  }

  private static List<String> urls(SimulatedFleet fleet, IntPredicate wanted) {
    return IntStream.range(0, fleet.size()).filter(wanted).mapToObj(fleet::url).toList();
  }

  static String listing(List<String> urls) {
    return "[{\"targets\": " + urls.stream().map(url -> '"' + url + '"').toList() + "}]";
  }

  /** Returns how long it took until every proxy that answers was ok. */
  Duration awaitOk(SimulatedFleet fleet) {
    return until(
        () -> afterack.get("/api/v1/summary").at("/verdicts/ok").asInt() == fleet.answering());
  }

  Detection detectBadPush(LargeProxy real, SimulatedFleet fleet) {
    real.breakRoute();
    fleet.recordAnew();
    Duration half = until(() -> 2 * flagged() >= fleet.answering());
    return new Detection(half, half.plus(until(() -> flagged() == fleet.answering())));
  }

  private int flagged() {
    return afterack
        .get("/api/v1/problems?severity=error&code=reference-missing")
        .at("/items/0/proxyCount")
        .asInt();
  }

  private static Duration until(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new TestBedException(
            "Afterack did not keep up within " + PATIENCE.toMinutes() + " minutes.");
      }
      Await.pause(LOOK);
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
