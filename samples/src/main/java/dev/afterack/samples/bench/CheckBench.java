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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Time afterack check on a 50 MB dump, beside jq length.")
final class CheckBench implements Callable<Integer> {
  private static final long BYTES = 50_000_000;
  private static final int RUNS = 5;
  private static final ObjectMapper JSON = new ObjectMapper();

  @Mixin Setting setting = new Setting();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      String real =
          new LargeProxy(bed, 1_000, false).envoy().admin().get("/config_dump?include_eds").body();
      Path dump = bed.write(bed.directory().resolve("dump.json"), enlarged(real));
      List<String> check = new ArrayList<>(setting.launcher());
      check.addAll(List.of("check", dump.toString()));
      double[] ours = new double[RUNS];
      double[] jq = new double[RUNS];
      for (int run = 0; run < RUNS; run++) {
        ours[run] = seconds(check);
        jq[run] = seconds(List.of("jq", "length", dump.toString()));
      }
      Arrays.sort(ours);
      Arrays.sort(jq);
      setting.print("The dump", "%.0f MB", (double) Files.size(dump) / 1e6);
      setting.print("jq length, median", "%.2f s", jq[RUNS / 2]);
      setting.print(
          "afterack check in a 256 MB heap, median",
          "%.2f s, %.1f times that",
          ours[RUNS / 2],
          ours[RUNS / 2] / jq[RUNS / 2]);
      return 0;
    }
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

  private static double seconds(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder process =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    process.environment().merge("JAVA_OPTS", "-Xmx256m", (given, heap) -> given + " " + heap);
    long start = System.nanoTime();
    int exit = process.start().waitFor();
    if (exit != 0) {
      throw new TestBedException(command.get(0) + " exited " + exit + " (expected: 0)");
    }
    return (double) (System.nanoTime() - start) / 1e9;
  }
}
