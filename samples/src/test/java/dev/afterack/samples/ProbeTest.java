package dev.afterack.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Finding;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Probes of plain HTTP go by Envoy's count of connections, so only one Afterack may be watching.
 */
class ProbeTest {
  private TestBed bed;
  private Envoy envoy;

  @BeforeEach
  void startEnvoy() {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.DELTA);
    envoy = bed.envoy("edge");
    Story.serveShop(envoy, bed.backend("app"));
    envoy.start();
  }

  @AfterEach
  void stop() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void checkConnectsToNoListenerUnlessAsked() {
    check();
    assertThat(connections()).isZero();
    check("--probe");
    assertThat(connections()).isPositive();
  }

  @Test
  void seesAnotherProcessOnAnIdlePlainPort() {
    List<String> flags =
        List.of("--probe", "--interval", System.getProperty("afterack.interval", "500ms"));
    EmbeddedAfterack afterack =
        bed.own(
            new EmbeddedAfterack(bed, List.of(envoy), Sources.ADMIN_ONLY, "127.0.0.1:0", flags));
    Supplier<List<String>> codes =
        () ->
            afterack.api().proxies().stream()
                .flatMap(proxy -> proxy.findings().stream())
                .map(Finding::code)
                .toList();
    Await.until("three rounds of probes", () -> connections() >= 12);
    assertThat(codes.get()).isEmpty();

    Envoy stranger = bed.envoy("stranger");
    Story.serveShop(stranger, bed.backend("other"));
    stranger.xds().push(Resources.listener("web", envoy.address("web"), "routes"));
    stranger.start();
    Await.until("probe-mismatch", () -> codes.get().equals(List.of("probe-mismatch")));

    stranger.stop();
    Await.until("no finding", () -> codes.get().isEmpty());
  }

  private void check(String... flags) {
    List<String> arguments =
        new ArrayList<>(
            List.of("dev.afterack.server.Main", "check", "--admin", envoy.admin().target()));
    arguments.addAll(List.of(flags));
    ChildProcess check =
        bed.own(
            JavaProcess.start(bed.directory().resolve("check" + flags.length + ".log"), arguments));
    JavaProcess.awaitOutput(check, envoy.nodeId());
  }

  private int connections() {
    String line = envoy.admin().get("/stats?filter=http.web.downstream_cx_total").body().strip();
    return Integer.parseInt(line.substring(line.indexOf(' ') + 1));
  }
}
