package dev.afterack.samples.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A real Prometheus on loopback, which ends with its test bed. It scrapes and evaluates every
 * second.
 *
 * <pre>{@code
 * var prometheus = new Prometheus(bed).scrape("afterack", afterack.uri()).start();
 * List<Prometheus.Sample> up = prometheus.query("up");
 * }</pre>
 */
public final class Prometheus {
  /** One series of an instant query's result. */
  public record Sample(Map<String, String> labels, double value) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  private final TestBed bed;
  private final Address address;
  private final List<String> jobs = new ArrayList<>();
  private final StringBuilder moreConfig = new StringBuilder();

  public Prometheus(TestBed bed) {
    this.bed = bed;
    this.address = bed.freeAddress();
  }

  public static boolean isInstalled() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, "prometheus")));
  }

  /** Adds a job that scrapes {@code /metrics} of this server. Before {@link #start}. */
  public Prometheus scrape(String job, URI server) {
    jobs.add(
        "{job_name: %s, static_configs: [{targets: [%s]}]}"
            .formatted(Yaml.quote(job), Yaml.quote(server.getAuthority())));
    return this;
  }

  /** Adds top-level keys, such as {@code rule_files} or {@code alerting}. Before {@link #start}. */
  public Prometheus configure(String yaml) {
    moreConfig.append(yaml).append('\n');
    return this;
  }

  /** Returns once it answers queries. Its first scrape comes some seconds later. */
  public Prometheus start() {
    Path home = bed.directory().resolve("prometheus-" + address.port());
    String config =
        "global: {scrape_interval: 1s, evaluation_interval: 1s}\nscrape_configs: %s\n%s"
            .formatted(jobs, moreConfig);
    List<String> command =
        List.of(
            "prometheus",
            "--config.file=" + bed.write(home.resolve("prometheus.yml"), config),
            "--storage.tsdb.path=" + home.resolve("data"),
            "--web.listen-address=" + address);
    ChildProcess process = bed.own(ChildProcess.start(command, home.resolve("log")));
    Await.until(
        "Prometheus to be ready",
        () -> {
          if (!process.isAlive()) {
            throw new TestBedException("Prometheus exited:\n" + process.logTail());
          }
          return new Client(address).get("/-/ready").status() == 200;
        });
    return this;
  }

  /** The result of an instant query, as of now. */
  public List<Sample> query(String promql) {
    List<Sample> samples = new ArrayList<>();
    for (JsonNode series : api("query", "query", promql).path("result")) {
      Map<String, String> labels = new TreeMap<>();
      series
          .path("metric")
          .properties()
          .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
      String value = series.path("value").path(1).asText();
      samples.add(new Sample(labels, Double.parseDouble(value.replace("Inf", "Infinity"))));
    }
    return samples;
  }

  /** The {@code data} of {@code /api/v1/ROUTE}, asked with parameter names and values in turn. */
  public JsonNode api(String route, String... parameters) {
    StringBuilder path = new StringBuilder("/api/v1/" + route);
    for (int i = 0; i < parameters.length; i += 2) {
      path.append(i == 0 ? '?' : '&').append(parameters[i]).append('=');
      path.append(URLEncoder.encode(parameters[i + 1], UTF_8));
    }
    Reply reply = new Client(address).get(path.toString());
    String failure =
        "Prometheus answered %s %s with %s".formatted(route, List.of(parameters), reply);
    if (reply.status() != 200) {
      throw new TestBedException(failure);
    }
    try {
      return JSON.readTree(reply.body()).path("data");
    } catch (JsonProcessingException e) {
      throw new TestBedException(failure, e);
    }
  }
}
