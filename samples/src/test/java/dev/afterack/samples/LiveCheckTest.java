package dev.afterack.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.cli.AfterackCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LiveCheckTest {
  @Test
  void seesAFaultThatOnlyTrafficShows() {
    RealParts.needEnvoy();
    try (TestBed bed = new TestBed(Protocol.DELTA)) {
      Envoy envoy = bed.envoy("edge");
      Backend app = bed.backend("app");
      Story.serveShop(envoy, app);
      Client client = envoy.start().client("web");
      app.stop();
      Await.until("requests to fail", () -> client.get("/").status() == 503);
      var sender = Executors.newSingleThreadScheduledExecutor();
      bed.<AutoCloseable>own(sender::shutdownNow);
      var unused =
          sender.scheduleWithFixedDelay(() -> client.get("/"), 0, 20, TimeUnit.MILLISECONDS);
      StringWriter out = new StringWriter();

      int code =
          AfterackCommand.run(
              new PrintWriter(out),
              new PrintWriter(out),
              "check",
              "--strict",
              "--admin",
              envoy.admin().target());

      assertThat(out.toString()).contains("warning endpoints-unreachable cluster/app");
      assertThat(code).isEqualTo(1);
    }
  }
}
