package dev.afterack.samples.testbed;

import static dev.afterack.samples.testbed.ResourceType.CLUSTER;
import static dev.afterack.samples.testbed.ResourceType.ENDPOINTS;
import static dev.afterack.samples.testbed.ResourceType.LISTENER;
import static dev.afterack.samples.testbed.ResourceType.ROUTE;
import static dev.afterack.samples.testbed.ResourceType.SECRET;
import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.extension;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.staticCluster;
import static dev.afterack.samples.testbed.Resources.trustBundle;
import static dev.afterack.samples.testbed.Resources.upstreamTls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.afterack.samples.RealParts;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Protocol.class)
class TestBedTest {
  @Parameter Protocol protocol;

  private TestBed bed;
  private Backend app;
  private Envoy envoy;
  private Xds xds;

  @BeforeEach
  void serveOneBackend() {
    RealParts.needEnvoy();
    bed = new TestBed(protocol);
    app = bed.backend("app");
    envoy = bed.envoy("edge");
    xds = envoy.xds();
    xds.push(
        envoy.listener("web", "routes"),
        routesTo("routes", "app"),
        cluster("app"),
        endpoints("app", app.address()));
  }

  @AfterEach
  void closeBed() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void pushesUpdatesAndRemovals() {
    envoy.start();
    Backend next = bed.backend("next");
    awaitReply(reply -> reply.isFrom(app));

    xds.push(endpoints("app", next.address())).acked();
    awaitReply(reply -> reply.isFrom(next));

    xds.push(cluster("app").with("connect_timeout: 3s")).acked();
    assertThat(envoy.admin().stat("cluster.app.init_fetch_timeout")).isZero();

    xds.remove(LISTENER, "web").push().acked();
    awaitReply(Reply::failed);
  }

  @Test
  void passesConstraintViolationsAndHoldsOrResendsThem() {
    envoy.start();
    Resource bad =
        envoy.listener("web", "routes").with("/address/socket_address", "port_value: 70000");

    assertThat(xds.push(bad).nacked().error()).contains("65535");
    xds.resend(CLUSTER).acked();
    assertThat(envoy.admin().stat("listener_manager.lds.update_rejected")).isEqualTo(1);

    xds.resendRejected(true);
    xds.resend(LISTENER).nacked();
    Await.until("retries", () -> envoy.admin().stat("listener_manager.lds.update_rejected") > 3);
  }

  @Test
  void withholdsAndReleases() {
    xds.withhold(ROUTE, "routes");
    envoy.start();
    assertThat(envoy.client("web").get("/").status()).isEqualTo(404);

    xds.release(ROUTE).acked();
    awaitReply(reply -> reply.isFrom(app));
  }

  @Test
  void staysSilentOnAReusedVersionAfterARestart() {
    envoy.start();
    Backend next = bed.backend("next");
    bed.controlPlane().stop();
    xds.pushAs(xds.version(ENDPOINTS), endpoints("app", next.address()));
    bed.controlPlane().start();

    xds.push(routesTo("routes", "app")).acked();
    assertThat(envoy.client("web").get("/").isFrom(app)).isTrue();

    xds.resend(ENDPOINTS).acked();
    awaitReply(reply -> reply.isFrom(next));
  }

  @Test
  void servesSecretsBothWays() {
    Certificate ca = Certificate.authority("test CA");
    Certificate first = ca.issue("shop.test");
    Backend secure = bed.tlsBackend("secure", ca.issue("secure.test"));
    xds.push(
        secret("cert", first),
        trustBundle("ca", ca),
        cluster("app").with(upstreamTls("ca")),
        endpoints("app", secure.address()),
        envoy.listener("web", "routes").withTls("cert"));
    envoy.start();
    Client client = envoy.client("web").tls("shop.test");

    assertThat(client.get("/").isFrom(secure)).isTrue();
    xds.push(secret("cert", ca.issue("shop.test").withKeyOf(first))).nacked();
    xds.resend(SECRET).acked();
    assertThat(client.get("/").serial()).isEqualTo(first.serial());
    assertThat(envoy.admin().get("/certs").body()).contains(first.serial());
  }

  @Test
  void runsWasmFromEcdsAndFromABackend() {
    Backend modules = bed.backend("modules");
    modules.serve("/guard.wasm", WasmModule.guard().bytes());
    xds.push(
        staticCluster("modules", modules.address()),
        extension(WasmPlugin.inline("stamp", WasmModule.stamping("v1")).httpFilter()),
        envoy
            .listener("web", "routes")
            .withDiscoveredFilter("stamp", WasmPlugin.HTTP_FILTER_TYPE)
            .withFilter(
                WasmPlugin.remote("guard", WasmModule.guard(), "modules", "/guard.wasm")
                    .httpFilter()));
    envoy.start();
    Client client = envoy.client("web");

    assertThat(client.get("/").status()).isEqualTo(403);
    assertThat(client.get("/", "authorization: yes").header("x-wasm")).isEqualTo("v1");
    xds.push(extension(WasmPlugin.inline("stamp", WasmModule.stamping("v2")).httpFilter())).acked();
    awaitReply(reply -> reply.header("x-wasm").equals("v2"));
    assertThat(client.get("/", "x-trap: now").status()).isEqualTo(503);

    String refusing = WasmPlugin.inline("no", WasmModule.refusingToStart()).httpFilter();
    xds.push(envoy.listener("other", "routes").withFilter(refusing)).nacked();
  }

  @Test
  void restartsHotAndCold() {
    envoy.hotRestartable().start();
    try (Connection kept = envoy.client("web").connect()) {
      assertThat(kept.get("/").isFrom(app)).isTrue();
      assertThat(kept.get("/").isFrom(app)).isTrue();
      envoy.hotRestart();
      awaitReply(reply -> reply.isFrom(app));
      envoy.restart();
      assertThat(kept.get("/").failed()).isTrue();
    }
    assertThat(envoy.admin().stat("server.hot_restart_epoch")).isZero();
    assertThat(envoy.client("web").get("/").isFrom(app)).isTrue();
  }

  @Test
  void runsOnStaticConfigWithAdminOnAUnixSocket() {
    envoy.bootstrap().withoutControlPlane().addStatic(staticCluster("fixed", app.address()));
    envoy.bootstrap().allowPaths("[{exact: /ready}, {prefix: /clusters}]");
    envoy.adminOnUnixSocket().start();

    assertThat(envoy.admin().target()).startsWith("unix:");
    assertThat(envoy.admin().get("/clusters").body()).contains("fixed::").doesNotContain("xds::");
    assertThat(envoy.admin().get("/stats").status()).isEqualTo(403);
  }

  @Test
  void showsTheLogOfAnEnvoyThatExits() {
    envoy.bootstrap().amend("no_such_field: 1");
    assertThatThrownBy(envoy::start).hasMessageContaining("no_such_field");
  }

  private void awaitReply(Predicate<Reply> wanted) {
    Await.until("the wanted reply", () -> wanted.test(envoy.client("web").get("/")));
  }
}
