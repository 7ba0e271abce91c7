package dev.afterack.samples.bench;

import static dev.afterack.samples.testbed.Resources.grpcCluster;
import static dev.afterack.samples.testbed.Resources.routes;

import dev.afterack.samples.bench.Contrast.Round;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.GrpcService;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import io.grpc.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Envoy has one core, which wrk keeps full, so whatever a poll costs it is taken from traffic.
 * Everything else shares another. The machine's speed drifts, so the load comes in slices of a
 * second, and Afterack is frozen during two of every three. Its clock runs on meanwhile, so its
 * interval is set three times as long, and Envoy gets a poll for each interval of watched time.
 */
@Command(
    name = "traffic",
    showDefaultValues = true,
    description =
        "Envoy under wrk, watched and unwatched by turns, as its OpenTelemetry log sink fails.")
final class TrafficBench implements Runnable {
  private static final String LOGGING =
      """
      access_log:
      - name: audit
        typed_config:
          "@type": envoy.extensions.access_loggers.open_telemetry.v3.OpenTelemetryAccessLogConfig
          common_config: {log_name: bench, grpc_service: {envoy_grpc: {cluster_name: sink}}}
      """;
  private static final int SLICES_PER_ROUND = 3;
  private static final int WARMING_POLLS = 10;
  private static final Duration WRK_START = Duration.ofMillis(50);

  @Mixin Setting setting = new Setting();

  @Option(
      names = {"--intervals", "--pairs"},
      description = "Of watched time, for each state of the sink.")
  int intervals = 1;

  @Option(
      names = {"--interval", "--seconds"},
      paramLabel = "SECONDS",
      description = "Of watched time between two polls.")
  int interval = 15;

  private final Random order = new Random(0);

  private record Rig(Envoy envoy, Served afterack, Address load, Path script) {}

  @Override
  public void run() {
    Usage self = new Usage(ProcessHandle.current().pid());
    List<Integer> cores = self.allowedCores();
    if (cores.size() < 2) {
      throw new TestBedException("cores: " + cores.size() + " (expected: 2 or more)");
    }
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      bed.envoy(LargeProxy.NODE_ID).flag("--concurrency", "1");
      Envoy envoy = new LargeProxy(bed, 1_000, false).envoy();
      GrpcService sink = GrpcService.in(bed);
      envoy.xds().push(grpcCluster("sink", sink.address())).acked();
      envoy
          .xds()
          .push(
              envoy.listener("load", "load").withManager(LOGGING),
              routes("load", "[{match: {prefix: /}, direct_response: {status: 200}}]"));
      Await.until("the listener", () -> envoy.client("load").get("/").status() == 200);
      pin(envoy.pid(), cores.get(0));
      // What this process starts from now on stays on its core.
      pin(self.pid(), cores.get(1));
      Served afterack =
          Served.start(
              bed,
              setting.launcher(),
              List.of(
                  "--admin",
                  envoy.admin().target(),
                  "--interval",
                  SLICES_PER_ROUND * interval + "s"));
      Rig rig =
          new Rig(
              envoy, afterack, envoy.address("load"), bed.write(Path.of("wrk.lua"), Slice.SCRIPT));
      warm(rig);
      // It shares a core with wrk, which would count each wait for that core as Envoy's latency.
      Programs.run("chrt", "-a", "--idle", "-p", "0", Long.toString(afterack.process().pid()));
      List<Round> all = new ArrayList<>(compare("healthy", rig));
      sink.refuse(Status.UNAUTHENTICATED);
      all.addAll(compare("refusing", rig));
      sink.hang();
      all.addAll(compare("hanging", rig));
      sink.stop();
      all.addAll(compare("down", rig));
      print("All four", all);
    }
  }

  private static void pin(long pid, int core) {
    Programs.run("taskset", "-a", "-p", "-c", Integer.toString(core), Long.toString(pid));
  }

  /** A gate that waits has the proxy read at once. */
  private static void warm(Rig rig) {
    rig.afterack().awaitPolls(1);
    for (int poll = 0; poll < WARMING_POLLS; poll++) {
      rig.afterack().get("/gates/traffic?wait=5s");
      slice(rig, true);
    }
  }

  private List<Round> compare(String sink, Rig rig) {
    slice(rig, true);
    long polls = rig.afterack().polls();
    Usage envoy = new Usage(rig.envoy().pid());
    Duration cpu = envoy.cpu();
    long end =
        System.nanoTime()
            + Duration.ofSeconds(interval).multipliedBy(SLICES_PER_ROUND).toNanos() * intervals;
    List<Round> rounds = new ArrayList<>();
    long loadedMicros = 0;
    while (System.nanoTime() - end < 0) {
      List<Integer> turns = new ArrayList<>(List.of(0, 1, 2));
      Collections.shuffle(turns, order);
      Slice[] slices = new Slice[SLICES_PER_ROUND];
      for (int turn : turns) {
        slices[turn] = slice(rig, turn == 0);
        loadedMicros += slices[turn].micros();
      }
      rounds.add(new Round(slices[0], slices[1], slices[2]));
    }
    double busy = (double) envoy.cpu().minus(cpu).toMillis() * 1e3 / (double) loadedMicros;
    signal(rig, "-CONT");
    long polled = rig.afterack().polls() - polls;
    print("Sink " + sink, rounds);
    setting.print(
        "",
        "%d polls in %d watched slices; Envoy's core is %.0f%% busy",
        polled,
        rounds.size(),
        100 * busy);
    if (polled < intervals) {
      setting.print("", "Too few polls (expected: %d), so these figures do not count.", intervals);
    }
    return rounds;
  }

  private void print(String what, List<Round> rounds) {
    print(what + ": requests a second", Contrast.of(rounds, Slice::perSecond), 0);
    print(what + ": p99 in ms", Contrast.of(rounds, Slice::p99Millis), 2);
  }

  private void print(String what, Contrast contrast, int decimals) {
    String figure = "%." + decimals + "f";
    setting.print(
        what,
        "%s unwatched, %s watched: %+.1f%%, with noise of %.1f%%",
        String.format(Locale.ROOT, figure, contrast.unwatched()),
        String.format(Locale.ROOT, figure, contrast.watched()),
        contrast.differencePercent(),
        contrast.noisePercent());
  }

  /** Afterack thaws only once the load is on, or a poll that is due would get in before it. */
  private static Slice slice(Rig rig, boolean watched) {
    signal(rig, "-STOP");
    Process wrk =
        Programs.start(
            "wrk",
            "--threads=1",
            "--connections=16",
            "--duration=1s",
            "--script=" + rig.script(),
            "http://" + rig.load() + "/");
    Await.pause(WRK_START);
    signal(rig, watched ? "-CONT" : "-STOP");
    return Slice.parse(Programs.outputOf(wrk));
  }

  private static void signal(Rig rig, String signal) {
    Programs.run("kill", signal, Long.toString(rig.afterack().process().pid()));
  }
}
