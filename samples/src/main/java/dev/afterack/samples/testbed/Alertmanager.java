package dev.afterack.samples.testbed;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real Alertmanager on loopback, without a cluster, which ends with its test bed.
 *
 * <pre>{@code
 * var alertmanager = new Alertmanager(bed).start();
 * List<Alertmanager.Active> firing = alertmanager.alerts();
 * }</pre>
 */
public final class Alertmanager {
  /** An alert that has not ended. */
  public record Active(
      Map<String, String> labels,
      Map<String, String> annotations,
      Instant startsAt,
      Instant endsAt,
      String link) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  private final TestBed bed;
  private final Address address;

  private @Nullable ChildProcess process;

  public Alertmanager(TestBed bed) {
    this.bed = bed;
    this.address = bed.freeAddress();
  }

  public static boolean isInstalled() {
    return program().isPresent();
  }

  /** Debian's name for it, or its makers'. */
  private static Optional<Path> program() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(
            directory ->
                Stream.of("prometheus-alertmanager", "alertmanager")
                    .map(name -> Path.of(directory, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Known before it starts, and the same after a restart. */
  public URI uri() {
    return URI.create("http://" + address);
  }

  /** Returns once it takes alerts. After {@link #stop}, it starts without any. */
  public Alertmanager start() {
    Path home = bed.directory().resolve("alertmanager-" + address.port());
    String config =
        "route: {receiver: test, group_by: ['...'], group_wait: 0s, group_interval: 1s}\nreceivers: [{name: test}]\n";
    List<String> command =
        List.of(
            program()
                .orElseThrow(
                    () -> new TestBedException("prometheus-alertmanager is not on the PATH"))
                .toString(),
            "--config.file=" + bed.write(home.resolve("alertmanager.yml"), config),
            "--storage.path=" + home.resolve("data"),
            "--web.listen-address=" + address,
            "--cluster.listen-address=");
    ChildProcess started = bed.own(ChildProcess.start(command, home.resolve("log")));
    process = started;
    Await.until(
        "Alertmanager to be ready",
        () -> {
          if (!started.isAlive()) {
            throw new TestBedException("Alertmanager exited:\n" + started.logTail());
          }
          return new Client(address).get("/-/ready").status() == 200;
        });
    return this;
  }

  public void stop() {
    if (process != null) {
      process.close();
    }
  }

  public List<Active> alerts() {
    Reply reply = new Client(address).get("/api/v2/alerts");
    if (reply.status() != 200) {
      throw new TestBedException("Alertmanager answered " + reply);
    }
    List<Active> alerts = new ArrayList<>();
    try {
      for (JsonNode alert : JSON.readTree(reply.body())) {
        alerts.add(
            new Active(
                texts(alert.path("labels")),
                texts(alert.path("annotations")),
                Instant.parse(alert.path("startsAt").asText()),
                Instant.parse(alert.path("endsAt").asText()),
                alert.path("generatorURL").asText()));
      }
    } catch (JsonProcessingException e) {
      throw new TestBedException("Alertmanager answered " + reply, e);
    }
    return alerts;
  }

  private static Map<String, String> texts(JsonNode object) {
    Map<String, String> texts = new TreeMap<>();
    object.properties().forEach(field -> texts.put(field.getKey(), field.getValue().asText()));
    return texts;
  }
}
