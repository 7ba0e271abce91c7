package dev.afterack.samples.bench;

import dev.afterack.samples.testbed.PostgresProcess;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "crash",
    sortOptions = false,
    showDefaultValues = true,
    description =
        "Kill Afterack at random moments under churn, and exit 1 if history loses an entry that it had shown.")
final class CrashBench implements Callable<Integer> {
  private static final int CLUSTERS = 10;
  private static final int PUSH_EVERY_MILLIS = 700;

  @Mixin Setting setting = new Setting();

  @Option(names = "--kills", description = "How many.")
  int kills = 100;

  @Option(names = "--seed", description = "Of the moments.")
  long seed = 1;

  @Option(names = "--proxies", description = "How many.")
  int proxies = 10;

  @Option(names = "--postgres", description = "Use a real PostgreSQL, and not H2.")
  boolean postgres;

  @Override
  public Integer call() throws IOException {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Random random = new Random(seed);
      CrashRounds rounds = new CrashRounds(bed, serveCommand(bed), random);
      int creating = 0;
      int starting = 0;
      for (int kill = 0; kill < kills; kill++) {
        if (!postgres && kill % 2 == 0 && kill * 10 < kills) {
          rounds.killWhileCreating();
          creating++;
        } else if (kill > 1 && random.nextInt(6) == 0) {
          rounds.killWhileStarting();
          starting++;
        } else {
          rounds.killWhileWriting();
        }
        if (kill % 10 == 9) {
          System.err.printf("%d kills; %d entries lost so far%n", kill + 1, rounds.shown.lost());
        }
      }
      rounds.checkAll();
      setting.print(
          "Kills, after which the store opened",
          "%d: %d creating it, %d starting, %d writing",
          kills,
          creating,
          starting,
          kills - creating - starting);
      setting.print("Transitions shown", "%,d", rounds.shown.count());
      setting.print("Of those, lost or changed", "%,d", rounds.shown.lost());
      return rounds.shown.lost() == 0 ? 0 : 1;
    }
  }

  private List<String> serveCommand(TestBed bed) throws IOException {
    List<String> command = new ArrayList<>(setting.launcher());
    command.addAll(List.of("serve", "--interval=500ms"));
    SimulatedFleet fleet = churningFleet(bed);
    IntStream.range(0, proxies).forEach(i -> command.add("--admin=" + fleet.url(i)));
    if (postgres) {
      PostgresProcess server =
          bed.own(
              new PostgresProcess(
                  PostgresProcess.findPrograms()
                      .orElseThrow(() -> new TestBedException(PostgresProcess.ABSENT))));
      command.add(
          "--config=" + bed.write(Path.of("afterack.yaml"), server.config(server.url("postgres"))));
    }
    return command;
  }

  /** A route table is broken and mended by turns, while endpoints move. */
  private SimulatedFleet churningFleet(TestBed bed) {
    LargeProxy real = new LargeProxy(bed, CLUSTERS, false);
    SimulatedFleet fleet = bed.own(new SimulatedFleet(real.envoy().admin(), proxies, 0));
    ScheduledExecutorService pusher = Executors.newSingleThreadScheduledExecutor();
    bed.<AutoCloseable>own(pusher::shutdownNow);
    AtomicInteger pushes = new AtomicInteger();
    Runnable push =
        () -> {
          if (pushes.incrementAndGet() % 2 == 0) {
            real.mendRoute();
          } else {
            real.breakRoute();
          }
          real.moveEndpoint();
          fleet.recordAnew();
        };
    var unused = pusher.scheduleWithFixedDelay(push, 0, PUSH_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    return fleet;
  }
}
