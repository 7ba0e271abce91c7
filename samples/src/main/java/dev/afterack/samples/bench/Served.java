package dev.afterack.samples.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.TestBedException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** {@code afterack serve} as a process of its own, started as a user would. */
record Served(ChildProcess process, URI uri, Path data) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Served start(TestBed bed, List<String> launcher, List<String> flags) {
    Address address = bed.freeAddress();
    Path data = bed.directory().resolve("data-" + address.port());
    List<String> command = new ArrayList<>(launcher);
    command.addAll(List.of("serve", "--listen", address.toString(), "--data", data.toString()));
    command.addAll(flags);
    Served served =
        new Served(
            bed.own(
                ChildProcess.start(
                    command, bed.directory().resolve("afterack-" + address.port() + ".log"))),
            URI.create("http://" + address + "/"),
            data);
    Await.until(
        "Afterack to listen",
        () -> !served.process.isAlive() || served.api().get("/-/ready").status() == 200);
    return served;
  }

  Usage usage() {
    return new Usage(process.pid());
  }

  /** Of the admin API, since the start. */
  long polls() {
    return api()
        .get("/metrics")
        .body()
        .lines()
        .filter(
            line ->
                line.startsWith("afterack_polls_total")
                    && line.contains("\"admin\"")
                    && line.contains("\"ok\""))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  void awaitPolls(long count) {
    while (polls() < count) {
      requireAlive();
      Await.pause(Duration.ofSeconds(1));
    }
  }

  private void requireAlive() {
    if (!process.isAlive()) {
      throw new TestBedException("Afterack ended:\n" + process.logTail());
    }
  }

  private AfterackApi api() {
    return new AfterackApi(uri);
  }

  /** Missing if it does not answer in time. */
  JsonNode get(String path) {
    requireAlive();
    try {
      return JSON.readTree(api().get(path).body());
    } catch (IOException e) {
      return JSON.missingNode();
    }
  }
}
