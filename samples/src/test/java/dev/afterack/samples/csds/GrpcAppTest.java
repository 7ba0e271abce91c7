package dev.afterack.samples.csds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.GrpcApp;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.cli.AfterackCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** The gates and commands, on a real grpc-java application. The catalogue has its faults. */
class GrpcAppTest {
  @Test
  void gatesFollowAnApplicationThroughItsLife() {
    try (TestBed bed = new TestBed(Protocol.STATE_OF_THE_WORLD)) {
      GrpcApp app = bed.grpcApp("checkout");
      app.serve("shop", app.server("v1"));
      AfterackApi api =
          bed.own(
                  new EmbeddedAfterack(
                      bed,
                      List.of(),
                      Sources.ADMIN_AND_CSDS,
                      "127.0.0.1:0",
                      List.of("--interval", "1s", "--grace", "1s")))
              .api();
      Await.until(
          "an idle application",
          () -> api.proxies().get(0).field("reason").asText().contains("no xDS subscription"));
      assertThat(api.proxies().get(0).verdict()).isEqualTo("unknown");
      assertThat(api.get("/gates/readiness").status()).isEqualTo(503);

      Await.until("a call", () -> app.call("shop").isFrom("v1"));
      passes(api, "readiness");
      passes(api, "traffic?resource=listener/shop");
      passes(api, "effective?resource=listener/shop&version=1");

      var next = app.server("v2");
      String moved =
          "effective?resource=endpoints/shop&contains="
              + next.port()
              + "&changedSince="
              + Instant.now();
      assertThat(api.get("/gates/" + moved).status()).isEqualTo(503);
      app.xds().push(GrpcApp.endpoints("shop", next));
      passes(api, moved + "&intended=true");
      Await.until("a call to the new server", () -> app.call("shop").isFrom("v2"));

      String saved = bed.directory().resolve("saved.json").toString();
      run("snapshot", "--admin", app.target(), "-o", saved);
      assertThat(List.of(run("check", "--admin", app.target()), run("check", saved)))
          .allSatisfy(
              report -> assertThat(report).contains("OK", "checkout").doesNotContain("Envoy"));

      app.close();
      Await.until(
          "the alarm",
          () -> api.proxies().get(0).findings().toString().contains("proxy-unreachable"));
      assertThat(api.proxies().get(0).findings().toString() + api.get("/gates/readiness").body())
          .contains("The application refuses")
          .doesNotContain("Envoy");

      app.restart();
      Await.until(
          "the new process",
          () -> api.proxies().get(0).field("reason").asText().contains("no xDS subscription"));
      assertThat(api.get("/gates/readiness").status()).isEqualTo(503);
    }
  }

  private static void passes(AfterackApi api, String gate) {
    AtomicReference<String> last = new AtomicReference<>("");
    boolean unused =
        Await.value(
            () -> gate + ": " + last.get(),
            () ->
                Optional.of(api.get("/gates/" + gate))
                    .map(
                        reply -> {
                          last.set(reply.body());
                          return reply.status() == 200;
                        })
                    .filter(passed -> passed));
  }

  private static String run(String... arguments) {
    StringWriter out = new StringWriter();
    assertThat(AfterackCommand.run(new PrintWriter(out), new PrintWriter(out), arguments))
        .as(out::toString)
        .isZero();
    return out.toString();
  }
}
