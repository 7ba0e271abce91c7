package dev.afterack.samples.reach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** {@code afterack serve} on a config file that a test can rewrite. */
record Served(TestBed bed, Path config, AfterackServer server) {
  static Served start(TestBed bed, String yaml) {
    Path config = bed.write(Path.of(UUID.randomUUID() + ".yaml"), yaml);
    AfterackServer server =
        AfterackServer.start(
            "--config=" + config,
            "--data=" + config + ".data",
            "--listen=127.0.0.1:0",
            "--interval=500ms");
    return new Served(bed, config, bed.own(server));
  }

  AfterackApi api() {
    return new AfterackApi(server.uri());
  }

  void reload(String yaml) {
    bed.write(config, yaml);
    assertThat(server.reload().error()).isNull();
  }

  void awaitText(String path, String text) {
    Await.value(
        () -> text + " in " + api().get(path).body(),
        () -> Optional.of(api().get(path).body()).filter(body -> body.contains(text)));
  }

  void awaitPass() {
    awaitText("/gates/traffic?wait=1s", "\"pass\":true");
  }
}
