package dev.afterack.samples.dashboard;

import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** {@code afterack serve} behind a token, watching all Envoys and the control plane of a bed. */
final class Site implements AutoCloseable {
  static final String TOKEN = "dashboard-test-token";
  static final String READ_ONLY_TOKEN = "dashboard-test-viewer";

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
    return configured(bed, "", flags);
  }

  /** Has {@code yaml} in its config file as well. */
  static Site configured(TestBed bed, String yaml, String... flags) {
    Path home = bed.directory().resolve("afterack-" + UUID.randomUUID());
    Path token = bed.write(home.resolve("token"), TOKEN);
    Path config =
        bed.write(
            home.resolve("afterack.yaml"),
            "auth: {tokenFile: '%s', tokens: [{name: viewer, token: %s}]}\n%s"
                .formatted(token, READ_ONLY_TOKEN, yaml));
    var arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(
        List.of(
            "--config=" + config,
            "--data=" + home.resolve("data"),
            "--listen=" + bed.freeAddress(),
            "--interval=1s"));
    return bed.own(new Site(arguments));
  }

  /** Replaces the config file, and has it read again. */
  void reload(String yaml) throws IOException {
    String flag = "--config=";
    String file =
        Stream.of(arguments).filter(one -> one.startsWith(flag)).findFirst().orElseThrow();
    Files.writeString(Path.of(file.substring(flag.length())), yaml);
    server.reload();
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
