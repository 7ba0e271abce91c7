package dev.afterack.samples.gates;

import static dev.afterack.samples.testbed.Resources.sds;
import static dev.afterack.samples.testbed.Resources.secret;
import static dev.afterack.samples.testbed.Resources.trustBundle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.samples.gates.Gates.Decision;
import dev.afterack.samples.gates.Gates.Query;
import dev.afterack.samples.scenario.Sources;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Client;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.Resource;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.Yaml;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The {@code certificate} gate, held against real handshakes. */
@Execution(ExecutionMode.CONCURRENT)
class CertificateGateTest {
  private static final String HOST = "shop.test";
  private static final String INSPECTOR =
      "listener_filters: [{name: inspector, typed_config: {'@type': envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector}}]";

  private final Certificate ca = Certificate.authority("Shop CA");
  private final Certificate old = ca.issue(HOST);
  private final Certificate renewed = ca.issue(HOST);

  private static Query holds(String secret, Certificate certificate) {
    return Query.certificate(secret, "serial=" + certificate.serial());
  }

  private static String served(Edge edge, String listener) {
    return edge.envoy.client(listener).tls(HOST).get("/").serial();
  }

  private static void refuseThenAck(Edge edge, Resource secret) {
    edge.push(secret).nacked();
    edge.envoy.xds().resend(ResourceType.SECRET, secret.name()).acked();
  }

  @Test
  void takesSerialsAsToolsPrintThemAndAsksOnlyTheProxiesThatUseTheSecret() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      Envoy plain = edge.bed.envoy("plain");
      Story.serveShop(plain, edge.app);
      plain.start();
      edge.start(edge.web().withTls("shop"), secret("shop", old));
      edge.push(secret("shop", renewed));
      assertThat(edge.passes(holds("shop", renewed))).extracting(Decision::total).containsOnly(1);
      assertThat(served(edge, "web")).isEqualTo(renewed.serial());

      String upper = renewed.serial().toUpperCase(Locale.ROOT);
      Gates gates = edge.watcher(Sources.ADMIN_ONLY);
      assertThat(
              List.of(
                  "serial=serial=" + upper + "\n",
                  "serial=" + pairs(renewed.serial(), ":"),
                  "serial=00:" + pairs(upper, ":"),
                  "serial=" + pairs(upper, " "),
                  "serial=Serial Number: %s (0x%s)"
                      .formatted(new BigInteger(upper, 16), renewed.serial()),
                  "sha256=sha256 Fingerprint="
                      + pairs(renewed.sha256().toUpperCase(Locale.ROOT), ":")))
          .allMatch(spelling -> gates.ask(Query.certificate("shop", spelling)).pass());
      assertThat(gates.ask(holds("shop", old)).pass()).isFalse();
    }
  }

  private static String pairs(String hex, String separator) {
    return hex.replaceAll("(..)(?!$)", "$1" + separator);
  }

  @Test
  void isNotFooledByAnotherSecretThatHoldsTheSerial() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      edge.envoy.bootstrap().meshStats();
      edge.start(
          edge.web().withTls("shop"), secret("shop", old),
          edge.envoy.listener("api", "routes").withTls("api"), secret("api", renewed));
      edge.passes(holds("api", renewed));
      refuseThenAck(edge, secret("shop", renewed.withKeyOf(old)));

      edge.staysShut(holds("shop", renewed));
      edge.latecomer().staysShut(holds("shop", renewed));
      Gates probing = edge.latecomer("--probe");
      probing.staysShut(holds("shop", renewed));
      probing.passes(holds("api", renewed));
      assertThat(served(edge, "web")).isEqualTo(old.serial());

      edge.push(secret("shop", renewed));
      edge.passes(holds("shop", renewed));
      assertThat(served(edge, "web")).isEqualTo(renewed.serial());
    }
  }

  @Test
  void tellsARotationFromAWrongKeyWhileAChainDrains() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      edge.start(edge.web().withTls("shop"), secret("shop", old));
      edge.push(edge.web().withTls("shop").withManager("server_name: changed")).acked();
      refuseThenAck(edge, secret("shop", renewed.withKeyOf(old)));
      edge.staysShut(holds("shop", renewed));
      assertThat(served(edge, "web")).isEqualTo(old.serial());

      edge.push(secret("shop", renewed));
      edge.passes(holds("shop", renewed));
      assertThat(served(edge, "web")).isEqualTo(renewed.serial());
      edge.latecomer().passes(holds("shop", renewed));
    }
  }

  @Test
  void aDrainingChainDoesNotVouchForTheOneThatReplacedIt() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      edge.start(edge.web().withTls("next"), secret("next", renewed));
      edge.push(edge.web().withTls("shop"), secret("shop", old)).acked();
      edge.passes(holds("shop", old));
      refuseThenAck(edge, secret("shop", renewed.withKeyOf(old)));

      edge.staysShut(holds("shop", renewed));
      edge.staysShut(holds("next", renewed));
      edge.latecomer().staysShut(holds("shop", renewed));
      assertThat(served(edge, "web")).isEqualTo(old.serial());
    }
  }

  @Test
  void onlyAHandshakeTellsWhichOfAChainsCertificatesIsServed() {
    try (Edge edge = new Edge(Protocol.STATE_OF_THE_WORLD)) {
      String both =
          "common_tls_context: {tls_certificate_sds_secret_configs: [%s, %s]}"
              .formatted(sds("first"), sds("second"));
      edge.start(
          edge.web().withTls("first").withTlsContext(both).with(INSPECTOR),
          secret("first", old),
          secret("second", renewed));
      assertThat(served(edge, "web")).isEqualTo(old.serial());

      assertThat(edge.staysShut(holds("second", renewed)))
          .allMatch(decision -> decision.reason().contains("--probe"));
      Gates probing = edge.latecomer("--probe");
      probing.passes(holds("first", old));
      probing.staysShut(holds("second", renewed));

      Certificate third = ca.issue(HOST);
      edge.push(secret("first", third));
      probing.passes(holds("first", third));
      assertThat(served(edge, "web")).isEqualTo(third.serial());
    }
  }

  @Test
  void anotherChainMayTakeTheCertificatesName() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      HttpListener named =
          edge.web()
              .withTls("named")
              .withChain("filter_chain_match: {server_names: [%s]}".formatted(HOST));
      edge.start(
          named.withChainsOf(edge.web().withTls("fallback")).with(INSPECTOR),
          secret("named", old),
          secret("fallback", renewed));
      assertThat(served(edge, "web")).isEqualTo(old.serial());

      edge.staysShut(holds("fallback", renewed));
      edge.passes(holds("named", old));
      Gates probing = edge.latecomer("--probe");
      probing.staysShut(holds("fallback", renewed));
      probing.passes(holds("named", old));
    }
  }

  @Test
  void servesClientCertificatesAndCaBundles() {
    try (Edge edge = new Edge(Protocol.DELTA)) {
      HttpListener inner =
          edge.envoy
              .listener("inner", "inner")
              .withTls("server")
              .withTlsContext(
                  "{require_client_certificate: true, common_tls_context: {validation_context_sds_secret_config: %s}}"
                      .formatted(sds("clients")))
              .withManager("forward_client_cert_details: SANITIZE_SET");
      edge.start(
          inner,
          Resources.routesTo("inner", "app"),
          Resources.routesTo("routes", "mesh"),
          Resources.staticCluster("mesh", edge.envoy.address("inner"))
              .with("max_requests_per_connection: 1")
              .with(Resources.upstreamTls("servers"))
              .with(
                  "/transport_socket/typed_config/common_tls_context",
                  "tls_certificate_sds_secret_configs: [%s]".formatted(sds("client"))),
          secret("server", ca.issue(HOST)),
          trustBundle("servers", ca),
          secret("client", old),
          trustBundle("clients", ca));
      Certificate nextCa = Certificate.authority("Next CA");
      Certificate next = nextCa.issue(HOST);
      Client newcomer = edge.envoy.client("inner").tls(HOST).presenting(next);

      refuseThenAck(
          edge,
          trustBundle("clients", ca)
              .with(
                  "validation_context: {trusted_ca: {inline_string: %s}}"
                      .formatted(
                          Yaml.quote(
                              ca.pem()
                                  + nextCa.pem()
                                  + "-----BEGIN CERTIFICATE-----\ncorrupt\n-----END CERTIFICATE-----\n"))));
      edge.staysShut(holds("clients", nextCa));
      assertThat(newcomer.get("/").failed()).isTrue();
      edge.push(trustBundle("clients", ca, nextCa));
      edge.passes(holds("clients", nextCa));
      assertThat(newcomer.get("/").status()).isEqualTo(200);

      refuseThenAck(edge, secret("client", next.withKeyOf(old)));
      edge.staysShut(holds("client", next));
      assertThat(presented(edge)).contains(old.sha256());
      edge.push(secret("client", next));
      edge.passes(Query.certificate("client", "sha256=" + next.sha256()));
      assertThat(presented(edge)).contains(next.sha256());
    }
  }

  private static String presented(Edge edge) {
    assertThat(edge.get("/").status()).isEqualTo(200);
    return edge.app.lastHeader("x-forwarded-client-cert");
  }
}
