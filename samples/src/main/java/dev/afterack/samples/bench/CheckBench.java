package dev.afterack.samples.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Time afterack check on a 50 MB dump, beside jq length.")
final class CheckBench implements Callable<Integer> {
  private static final long BYTES = 50_000_000;
  private static final int RUNS = 5;
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Spent(Duration wall, Duration cpu) {}

  @Mixin Setting setting = new Setting();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      String real =
          new LargeProxy(bed, 1_000, false).envoy().admin().get("/config_dump?include_eds").body();
      Path dump = bed.write(bed.directory().resolve("dump.json"), enlarged(real));
      List<String> check = new ArrayList<>(setting.launcher());
      check.addAll(List.of("check", dump.toString()));
      List<Spent> ours = new ArrayList<>();
      List<Spent> jq = new ArrayList<>();
      for (int run = 0; run < RUNS; run++) {
        ours.add(run(check));
        jq.add(run(List.of("jq", "length", dump.toString())));
      }
      setting.print("The dump", "%.0f MB", (double) Files.size(dump) / 1e6);
      compare("wall time", median(ours, Spent::wall), median(jq, Spent::wall));
      compare("CPU time", median(ours, Spent::cpu), median(jq, Spent::cpu));
      return 0;
    }
  }

  private void compare(String what, double ours, double jq) {
    setting.print("jq length, median " + what, "%.2f s", jq);
    setting.print("afterack check in a 256 MB heap", "%.2f s, %.1f times that", ours, ours / jq);
  }

  private static double median(List<Spent> runs, Function<Spent, Duration> time) {
    return (double) runs.stream().map(time).sorted().toList().get(RUNS / 2).toMillis() / 1e3;
  }

  /** Repeats the dump's clusters and endpoints under other names. */
  private static String enlarged(String real) throws IOException {
    JsonNode dump = JSON.readTree(real);
    List<ArrayNode> lists =
        Stream.of("dynamic_active_clusters", "dynamic_endpoint_configs")
            .map(name -> (ArrayNode) dump.findValue(name))
            .toList();
    List<String> originals = lists.stream().map(JsonNode::toString).toList();
    String text = real;
    for (int copy = 0; text.length() < BYTES; copy++) {
      for (int i = 0; i < lists.size(); i++) {
        lists
            .get(i)
            .addAll(
                (ArrayNode)
                    JSON.readTree(originals.get(i).replace(".shop.", ".shop-" + copy + ".")));
      }
      text = dump.toPrettyString();
    }
    return text;
  }

  private static Spent run(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder process =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    process.environment().merge("JAVA_OPTS", "-Xmx256m", (given, heap) -> given + " " + heap);
    Usage own = new Usage(ProcessHandle.current().pid());
    Duration cpu = own.endedChildrenCpu();
    long start = System.nanoTime();
    int exit = process.start().waitFor();
    if (exit != 0) {
      throw new TestBedException(command.get(0) + " exited " + exit + " (expected: 0)");
    }
    return new Spent(
        Duration.ofNanos(System.nanoTime() - start), own.endedChildrenCpu().minus(cpu));
  }
}
