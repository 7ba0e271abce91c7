package dev.afterack.samples.dashboard;

import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** {@code afterack serve} behind a token, watching all Envoys and the control plane of a bed. */
final class Site implements AutoCloseable {
  static final String TOKEN = "dashboard-test-token";

  private final String[] arguments;
  private AfterackServer server;

  private Site(List<String> arguments) {
    this.arguments = arguments.toArray(String[]::new);
    server = AfterackServer.start(this.arguments);
  }

  /** Polls every second. The bed closes it. */
  static Site watching(TestBed bed, String... flags) {
    var arguments = new ArrayList<>(List.of(flags));
    bed.envoys().forEach(envoy -> arguments.add("--admin=" + envoy.admin().target()));
    arguments.add("--csds=" + bed.controlPlane().address());
    return with(bed, arguments.toArray(String[]::new));
  }

  /** Has only the sources that {@code flags} name. */
  static Site with(TestBed bed, String... flags) {
    Path home = bed.directory().resolve("afterack-" + UUID.randomUUID());
    Path token = bed.write(home.resolve("token"), TOKEN);
    Path config = bed.write(home.resolve("afterack.yaml"), "auth: {tokenFile: '" + token + "'}");
    var arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(
        List.of(
            "--config=" + config,
            "--data=" + home.resolve("data"),
            "--listen=" + bed.freeAddress(),
            "--interval=1s"));
    return bed.own(new Site(arguments));
  }

  URI uri() {
    return server.uri();
  }

  /** Starts it again after {@link #close}, on the same port and data. */
  void restart() {
    server.close();
    server = AfterackServer.start(arguments);
  }

  @Override
  public void close() {
    server.close();
  }
}
