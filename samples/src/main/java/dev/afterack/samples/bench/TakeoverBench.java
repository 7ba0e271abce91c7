package dev.afterack.samples.bench;

import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.PostgresProcess;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "takeover",
    sortOptions = false,
    showDefaultValues = true,
    description = "Run three replicas on a real PostgreSQL, kill one, and then freeze another.")
final class TakeoverBench implements Callable<Integer> {
  @Mixin Setting setting = new Setting();

  @Option(names = "--proxies", description = "How many.")
  int proxies = 90;

  @Option(names = "--clusters", description = "On each proxy.")
  int clusters = 100;

  @Option(names = "--interval", paramLabel = "SECONDS", description = "Afterack's.")
  int interval = 15;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path programs =
        PostgresProcess.findPrograms()
            .orElseThrow(() -> new TestBedException(PostgresProcess.ABSENT));
    try (PostgresProcess postgres = new PostgresProcess(programs);
        TestBed bed = new TestBed(Protocol.DELTA)) {
      LargeProxy real = new LargeProxy(bed, clusters, false);
      SimulatedFleet fleet = bed.own(new SimulatedFleet(real.envoy().admin(), proxies, 0));
      Path config = bed.write(Path.of("afterack.yaml"), postgres.config(postgres.url("postgres")));
      List<String> flags =
          new ArrayList<>(List.of("--config=" + config, "--interval=" + interval + "s"));
      IntStream.range(0, proxies).forEach(i -> flags.add("--admin=" + fleet.url(i)));
      List<Served> replicas =
          Stream.generate(() -> Served.start(bed, setting.launcher(), flags)).limit(3).toList();
      Served survivor = replicas.get(2);
      takeOut(replicas.get(0), "KILL", "A killed replica's", survivor);
      takeOut(replicas.get(1), "STOP", "A frozen replica's", survivor);
    }
    return 0;
  }

  private void takeOut(Served victim, String signal, String whose, Served survivor)
      throws IOException, InterruptedException {
    Await.until("a share of the proxies", () -> share(victim) > 0);
    Await.pause(Duration.ofSeconds(interval));
    Await.until("every proxy to be ok", () -> okAt(survivor) == proxies);
    long share = share(victim);
    Instant start = Instant.now();
    String kill = "kill -" + signal + " " + victim.process().pid();
    if (new ProcessBuilder("sh", "-c", kill).start().waitFor() != 0) {
      throw new TestBedException(kill + " failed");
    }
    report(
        whose + " " + share + " proxies turn unknown after", start, () -> okAt(survivor) < proxies);
    report("and all are ok again after", start, () -> okAt(survivor) == proxies);
  }

  private void report(String what, Instant start, BooleanSupplier condition) {
    Await.until(what, condition);
    double seconds = (double) Duration.between(start, Instant.now()).toMillis() / 1e3;
    setting.print(what, "%.1f s, %.2f intervals", seconds, seconds / interval);
  }

  private static int okAt(Served replica) {
    return replica.get("/api/v1/summary").at("/verdicts/ok").asInt();
  }

  private static long share(Served replica) {
    return new AfterackApi(replica.uri())
        .get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("xds_proxy_verdict{") && line.matches(".* 1(\\.0)?"))
        .count();
  }
}
