package dev.afterack.samples;

import static dev.afterack.samples.testbed.Resources.routes;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.scenario.EmbeddedAfterack;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.cli.AfterackCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** {@code afterack wait} about real Envoy. */
@Execution(ExecutionMode.CONCURRENT)
class WaitTest {
  @AutoClose private TestBed bed;
  private Envoy envoy;
  private Backend app;

  /** The command, running beside the test. */
  private static final class Run {
    final StringWriter out = new StringWriter();
    final CompletableFuture<Integer> code;

    Run(String line) {
      PrintWriter writer = new PrintWriter(out);
      String[] args =
          ("wait " + line + " --timeout " + Await.LIMIT.toSeconds() + "s").split(" ", -1);
      code =
          CompletableFuture.supplyAsync(
              () -> AfterackCommand.run(writer, writer, args), work -> new Thread(work).start());
    }

    Run says(String text) {
      Await.value(
          () -> text + " in:\n" + out,
          () -> Optional.of(out.toString()).filter(all -> all.contains(text)));
      return this;
    }

    String exits(int expected) {
      assertThat(code.join()).as("the exit code after:%n%s", out).isEqualTo(expected);
      return out.toString();
    }
  }

  @BeforeEach
  void serveTheShop() {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.DELTA);
    envoy = bed.envoy("edge");
    app = bed.backend("app");
    Story.serveShop(envoy, app);
    envoy.start();
  }

  /** It reads so rarely that only a caller who waits brings it news. */
  private EmbeddedAfterack serveAt(String address) {
    return bed.own(
        new EmbeddedAfterack(
            bed, List.of(envoy), Sources.ADMIN_ONLY, address, List.of("--interval", "1h")));
  }

  @Test
  void waitsThroughAFaultAndARestartOfTheServer() {
    String address = bed.freeAddress().toString();
    EmbeddedAfterack first = serveAt(address);
    new Run("traffic --server " + address).exits(0);

    // The server's latest read still says that all is well.
    envoy.xds().push(routesTo("routes", "ap")).acked();
    Run patient = new Run("traffic --server " + address);
    assertThat(new Run("traffic --fail-fast --server " + address).exits(1))
        .contains("0 of 1 ready for traffic\n  edge (fail): ");
    patient.says("0 of 1 ready for traffic; edge: ");

    first.close();
    patient.says("cannot be reached");
    envoy.xds().push(routesTo("routes", "app")).acked();
    serveAt(address);
    assertThat(patient.exits(0)).endsWith(": 1 of 1 ready for traffic\n");
    assertThat(envoy.client("web").get("/").isFrom(app)).isTrue();
  }

  @Test
  void pollsByItselfUntilAChangeIsInEffectOrRefused() {
    String ask = "effective --resource route/routes --fail-fast --admin " + envoy.admin().target();
    Run run = new Run(ask + " --contains /admin").says("0 of 1 effective; edge: ");
    envoy
        .xds()
        .push(routes("routes", "[{match: {prefix: /admin}, direct_response: {status: 403}}]"));
    assertThat(run.exits(0)).endsWith(": 1 of 1 effective\n");
    assertThat(envoy.client("web").get("/admin").status()).isEqualTo(403);

    envoy
        .xds()
        .push(
            routes(
                "routes",
                "[{match: {safe_regex: {regex: '/other('}}, direct_response: {status: 403}}]"))
        .nacked();
    assertThat(new Run(ask + " --contains /other --csds " + bed.controlPlane().address()).exits(1))
        .contains("  edge (fail): ");
  }

  @Test
  void waitsForARotatedCertificate() {
    Certificate authority = Certificate.authority("shop");
    Certificate next = authority.issue("shop.test");
    envoy
        .xds()
        .push(
            Resources.secret("cert", authority.issue("shop.test")),
            envoy.listener("https", "routes").withTls("cert"))
        .acked();
    Run run =
        new Run(
                "certificate --probe --secret cert --serial "
                    + next.serial()
                    + " --admin "
                    + envoy.admin().target())
            .says("0 of 1 with the certificate; edge: ");
    envoy.xds().push(Resources.secret("cert", next));
    assertThat(run.exits(0)).endsWith(": 1 of 1 with the certificate\n");
  }

  @Test
  void doesNotTalkToAServerThatItCannotTrust() {
    Backend server = bed.tlsBackend("afterack", Certificate.authority("other").issue("localhost"));
    assertThat(new Run("traffic --server https://" + server.address()).exits(2))
        .contains("that Java or --ca-file trusts");
    assertThat(server.requests()).isZero();
  }

  @Test
  void doesNotPassOnOneReadWhatOnlyTrafficShows() {
    Backend authorizer = bed.backend("authorizer");
    envoy
        .xds()
        .push(
            Resources.staticCluster("authorizer", authorizer.address()),
            envoy
                .listener("web", "routes")
                .withFilter(
                    """
            name: gatekeeper
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz
              http_service: {server_uri: {uri: 'http://authorizer', cluster: authorizer, timeout: 5s}}
            """))
        .acked();
    authorizer.stop();
    Client client = envoy.client("web");
    Await.until("requests to be refused", () -> client.get("/").status() == 403);
    var sender = Executors.newSingleThreadScheduledExecutor();
    bed.<AutoCloseable>own(sender::shutdownNow);
    var unused = sender.scheduleWithFixedDelay(() -> client.get("/"), 0, 20, TimeUnit.MILLISECONDS);

    assertThat(new Run("traffic --fail-fast --admin " + envoy.admin().target()).exits(1))
        .contains("authorizer");
  }
}
