package dev.afterack.samples.bench;

import static dev.afterack.samples.testbed.Resources.grpcCluster;
import static dev.afterack.samples.testbed.Resources.routes;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.GrpcService;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import io.grpc.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "traffic",
    showDefaultValues = true,
    description =
        "Envoy under wrk, watched and unwatched by turns, as its OpenTelemetry log sink fails.")
final class TrafficBench implements Callable<Integer> {
  private static final String LOGGING =
      """
      access_log:
      - name: audit
        typed_config:
          "@type": envoy.extensions.access_loggers.open_telemetry.v3.OpenTelemetryAccessLogConfig
          common_config: {log_name: bench, grpc_service: {envoy_grpc: {cluster_name: sink}}}
      """;
  private static final Pattern RESULT =
      Pattern.compile("(?s) 99% +([\\d.]+)(us|ms|s)\\b.*Requests/sec: +([\\d.]+)");

  @Mixin Setting setting = new Setting();

  @Option(names = "--pairs", description = "Of runs, for each state of the sink.")
  int pairs = 4;

  @Option(
      names = "--seconds",
      description = "Of each run, and Afterack's interval, so that each watched run has a poll.")
  int seconds = 15;

  private record Run(double perSecond, double p99Millis) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = new LargeProxy(bed, 1_000, false).envoy();
      GrpcService sink = GrpcService.in(bed);
      envoy.xds().push(grpcCluster("sink", sink.address())).acked();
      envoy
          .xds()
          .push(
              envoy.listener("load", "load").withManager(LOGGING),
              routes("load", "[{match: {prefix: /}, direct_response: {status: 200}}]"));
      Await.until("the listener", () -> envoy.client("load").get("/").status() == 200);
      Served afterack =
          Served.start(
              bed,
              setting.launcher(),
              List.of("--admin", envoy.admin().target(), "--interval", seconds + "s"));
      afterack.awaitPolls(2);
      Address load = envoy.address("load");
      wrk(load);
      compare("healthy", afterack, load);
      sink.refuse(Status.UNAUTHENTICATED);
      compare("refusing", afterack, load);
      sink.hang();
      compare("hanging", afterack, load);
      sink.stop();
      compare("down", afterack, load);
      return 0;
    }
  }

  private void compare(String sink, Served afterack, Address load)
      throws IOException, InterruptedException {
    List<Run> watched = new ArrayList<>();
    List<Run> unwatched = new ArrayList<>();
    for (int turn = 0; turn < 2 * pairs; turn++) {
      // In the order ABBA, so that a drift favours neither.
      boolean watching = turn % 4 == 0 || turn % 4 == 3;
      run("kill", watching ? "-CONT" : "-STOP", Long.toString(afterack.process().pid()));
      (watching ? watched : unwatched).add(wrk(load));
    }
    print("Sink " + sink + ", unwatched", unwatched);
    print("Sink " + sink + ", watched", watched);
  }

  private void print(String what, List<Run> runs) {
    DoubleSummaryStatistics rate = runs.stream().mapToDouble(Run::perSecond).summaryStatistics();
    DoubleSummaryStatistics p99 = runs.stream().mapToDouble(Run::p99Millis).summaryStatistics();
    setting.print(
        what,
        "%.0f/s (%.0f to %.0f), p99 %.1f ms (%.1f to %.1f)",
        rate.getAverage(),
        rate.getMin(),
        rate.getMax(),
        p99.getAverage(),
        p99.getMin(),
        p99.getMax());
  }

  private Run wrk(Address load) throws IOException, InterruptedException {
    String report =
        run(
            "wrk",
            "--threads=1",
            "--connections=16",
            "--latency",
            "--duration=" + seconds + "s",
            "http://" + load + "/");
    Matcher result = RESULT.matcher(report);
    if (!result.find()) {
      throw new TestBedException("wrk gave no result:\n" + report);
    }
    double toMillis = result.group(2).equals("us") ? 1e-3 : result.group(2).equals("ms") ? 1 : 1e3;
    return new Run(
        Double.parseDouble(result.group(3)), Double.parseDouble(result.group(1)) * toMillis);
  }

  private static String run(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new TestBedException(command[0] + " failed:\n" + output);
    }
    return output;
  }
}
