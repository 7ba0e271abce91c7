package dev.afterack.samples.scenario;

import static java.util.stream.Collectors.joining;

import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.GrpcApp;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.samples.testbed.Yaml;
import dev.afterack.server.AfterackServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** {@code afterack serve} in this JVM, watching some of a test bed's Envoys. */
public final class EmbeddedAfterack implements AutoCloseable {
  private final TestBed bed;
  private final Path targetsFile;
  private final AfterackServer server;
  private String targets = "";

  public EmbeddedAfterack(
      TestBed bed, List<Envoy> envoys, Sources sources, String listen, List<String> flags) {
    this.bed = bed;
    Path home = bed.directory().resolve("afterack-" + UUID.randomUUID());
    targetsFile = home.resolve("targets.json");
    watch(envoys);
    var arguments = new ArrayList<>(flags);
    arguments.addAll(List.of("--listen", listen));
    // History stays in memory, since it ends with the bed.
    String store = "store: {url: 'jdbc:h2:mem:" + home.getFileName() + "'}";
    arguments.addAll(List.of("--config", bed.write(home.resolve("config.yaml"), store).toString()));
    arguments.addAll(List.of("--targets", targetsFile.toString()));
    if (sources == Sources.ADMIN_AND_CSDS) {
      arguments.addAll(List.of("--csds", bed.controlPlane().address().toString()));
    }
    server = AfterackServer.start(arguments.toArray(String[]::new));
  }

  public URI uri() {
    return server.uri();
  }

  public AfterackApi api() {
    return new AfterackApi(uri());
  }

  /** Makes these, and the bed's gRPC applications, its targets. */
  public void watch(List<Envoy> envoys) {
    String wanted =
        Stream.concat(
                envoys.stream().map(envoy -> envoy.admin().target()),
                bed.grpcApps().stream().map(GrpcApp::target))
            .map(Yaml::quote)
            .collect(joining(", ", "[{\"targets\": [", "]}]"));
    if (!wanted.equals(targets)) {
      targets = wanted;
      bed.write(targetsFile, wanted);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
