package dev.afterack.samples.testbed;

import com.google.protobuf.StringValue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs a {@link GrpcAppMain} in a JVM of its own, since grpc-java's CSDS reports on a whole JVM.
 */
public final class GrpcApp implements AutoCloseable {
  /** What one call got: {@code OK from} the server's name, or else the failure. */
  public record Rpc(String outcome) {
    public boolean isFrom(String server) {
      return outcome.equals("OK from " + server);
    }

    public boolean isUnavailable() {
      return outcome.startsWith("UNAVAILABLE");
    }

    @Override
    public String toString() {
      return outcome;
    }
  }

  private final TestBed bed;
  private final String nodeId;
  private final Address admin;
  private final Path log;
  private volatile Process process;

  GrpcApp(TestBed bed, String nodeId) {
    this.bed = bed;
    this.nodeId = nodeId;
    this.admin = bed.freeAddress();
    this.log = bed.directory().resolve("grpc-" + admin.port() + ".log");
    this.process = launch();
  }

  private Process launch() {
    String bootstrap =
        """
        {"node": {"id": %s, "cluster": "apps"},
         "xds_servers": [{"server_uri": "%s", "channel_creds": [{"type": "insecure"}], "server_features": ["xds_v3"]}]}
        """
            .formatted(Yaml.quote(nodeId), bed.controlPlane().address());
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xmx96m",
            "-Xlog:disable",
            "-cp",
            System.getProperty("java.class.path"),
            GrpcAppMain.class.getName(),
            admin.host(),
            Integer.toString(admin.port()));
    command.environment().keySet().removeIf(name -> name.startsWith("GRPC_"));
    command.environment().put("GRPC_XDS_BOOTSTRAP_CONFIG", bootstrap);
    try {
      return command.redirectError(log.toFile()).start();
    } catch (IOException e) {
      throw new TestBedException("cannot start a gRPC application", e);
    }
  }

  public String nodeId() {
    return nodeId;
  }

  /** As {@code --admin} takes it. */
  public String target() {
    return "grpc:" + admin;
  }

  public Xds xds() {
    return bed.controlPlane().node(nodeId);
  }

  /** Starts a server that answers with its name. */
  public Address server(String name) {
    GrpcService service = GrpcService.in(bed);
    service.answerWith(StringValue.of(name));
    return service.address();
  }

  /**
   * Pushes a listener and a cluster of this name, and the table {@code NAME-routes} between them.
   */
  public void serve(String name, Address server) {
    xds()
        .push(
            listener(name),
            Resources.routesTo(name + "-routes", name),
            Resources.cluster(name),
            endpoints(name, server));
  }

  private static Resource listener(String name) {
    return Resource.of(
        ResourceType.LISTENER,
        """
        name: %s
        api_listener:
          api_listener:
            "@type": envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
            rds: {route_config_name: %s-routes, config_source: {ads: {}}}
            http_filters:
              - {name: router, typed_config: {"@type": envoy.extensions.filters.http.router.v3.Router}}
        """
            .formatted(name, name));
  }

  /** An assignment with the locality and weight that gRPC needs. */
  public static Resource endpoints(String name, Address... hosts) {
    return Resources.endpoints(name, hosts)
        .with("/endpoints/0", "{locality: {zone: a}, load_balancing_weight: 1}");
  }

  /** Calls {@code xds:///NAME}, on a channel that then stays open. */
  public synchronized Rpc call(String name) {
    try {
      process.outputWriter(StandardCharsets.UTF_8).append(name).append('\n').flush();
      String outcome = process.inputReader(StandardCharsets.UTF_8).readLine();
      if (outcome == null) {
        throw new TestBedException("the gRPC application ended: " + Files.readString(log));
      }
      return new Rpc(outcome);
    } catch (IOException e) {
      throw new TestBedException("the gRPC application does not run", e);
    }
  }

  /** Starts a new process on the same port, without channels. */
  public synchronized void restart() {
    close();
    process = launch();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
