package dev.afterack.samples.reach;

import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.collector.credentials.Tls;
import dev.afterack.collector.credentials.TlsSettings;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The listeners in {@code samples/envoy}, on real Envoy. */
class ReadOnlyListenerTest {
  @AutoClose private final TestBed bed = new TestBed(Protocol.DELTA);

  @BeforeAll
  static void needEnvoy() {
    RealParts.needEnvoy();
  }

  @Test
  void afterackSeesThroughItWhatItSeesDirectly() throws IOException {
    GuardedEnvoy guarded = GuardedEnvoy.start(bed, "read-only-admin.yaml");
    Envoy envoy = guarded.envoy();
    Served through = Served.start(bed, "admin: " + guarded.door());
    Served direct = Served.start(bed, "admin: " + envoy.admin().target());
    through.awaitPass();

    Certificate certificate = Certificate.authority("CA").issue("shop.test");
    envoy
        .xds()
        .push(
            routesTo("routes", "absent"),
            secret("cert", certificate),
            envoy.listener("tls", "routes").withTls("cert"),
            envoy.listener("warming", "never-sent"));

    through.awaitText("/api/v1/problems", "reference-missing");
    through.awaitText("/api/v1/proxies/edge/resources", "\"warming\"");
    Await.value(
        () -> seenBy(through) + " to be " + seenBy(direct),
        () -> Optional.of(seenBy(through)).filter(seenBy(direct)::equals));
    assertThat(envoy.admin().stat("http.afterack_admin.rq_total")).isPositive();
    assertThat(envoy.admin().stat("http.afterack_admin.rq_direct_response")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"read-only-admin.yaml", "read-only-admin-mtls.yaml"})
  void nothingElseReachesTheAdminApi(String sample) throws IOException {
    Certificate ca = issueServerCertificate();
    GuardedEnvoy guarded = GuardedEnvoy.start(bed, sample);
    Certificate client = ca.issue("afterack");
    bed.write(Path.of("client.pem"), client.pem() + client.keyPem());
    Path home = bed.directory();
    var tls =
        new TlsSettings(home.resolve("ca.crt"), home.resolve("client.pem"), null, null, false);
    SocketFactory sockets =
        sample.contains("mtls")
            ? Tls.load(tls).current().context().getSocketFactory()
            : SocketFactory.getDefault();

    for (String request :
        List.of(
            "POST /stats",
            "PUT /config_dump",
            "POST /reset_counters",
            "POST /healthcheck/fail",
            "GET /runtime",
            "GET /logging",
            "GET /",
            "GET /stats/prometheus",
            "GET /stats/../runtime",
            "GET /runtime/../stats",
            "GET /stats%2f..%2fruntime",
            "GET /stats;/../runtime",
            "GET //stats",
            "GET /STATS",
            "GET /runtime?/stats",
            "GET /runtime#/stats",
            "GET http://localhost/runtime")) {
      assertThat(status(sockets, guarded.door(), request)).as(request).isIn(400, 403);
    }
    assertThat(guarded.envoy().admin().stat("cluster.afterack_admin.upstream_rq_total")).isZero();
    assertThat(status(sockets, guarded.door(), "GET /stats?usedonly")).isEqualTo(200);
  }

  @Test
  void mutualTlsNeedsTheRightCertificateAndTakesUpARotatedOne() throws IOException {
    Certificate ca = issueServerCertificate();
    GuardedEnvoy guarded = GuardedEnvoy.start(bed, "read-only-admin-mtls.yaml");
    String config = "admin: " + guarded.door() + "\nadminAccess: {tls: %s}";
    String sources = "/api/v1/sources";

    Served afterack = Served.start(bed, config.formatted("true"));
    afterack.awaitText(sources, "set tls.caFile");
    afterack.reload(config.formatted("{caFile: ca.crt}"));
    afterack.awaitText(sources, "set tls.serverName");
    afterack.reload(config.formatted("{caFile: ca.crt, serverName: edge.test}"));
    afterack.awaitText(sources, "client certificate");

    writePair(ca.issue("afterack"));
    String pair = "certFile: client.crt, keyFile: client.key";
    afterack.reload(config.formatted("{insecureSkipVerify: true, " + pair + "}"));
    afterack.awaitPass();
    afterack.reload(config.formatted("{caFile: ca.crt, serverName: other.test, " + pair + "}"));
    afterack.awaitText(sources, "set tls.serverName");
    afterack.reload(config.formatted("{caFile: ca.crt, serverName: edge.test, " + pair + "}"));
    afterack.awaitPass();

    writePair(ca.issue("someone-else"));
    afterack.awaitText(sources, "client certificate");
    writePair(ca.issue("afterack"));
    afterack.awaitPass();
  }

  private Certificate issueServerCertificate() {
    Certificate ca = Certificate.authority("Admin CA");
    Certificate server = ca.issue("edge.test");
    bed.write(Path.of("ca.crt"), ca.pem());
    bed.write(Path.of("tls.crt"), server.pem());
    bed.write(Path.of("tls.key"), server.keyPem());
    return ca;
  }

  private void writePair(Certificate client) {
    bed.write(Path.of("client.crt"), client.pem());
    bed.write(Path.of("client.key"), client.keyPem());
  }

  private static List<String> seenBy(Served afterack) {
    List<String> seen = new ArrayList<>();
    for (JsonNode proxy : afterack.api().items("/api/v1/proxies")) {
      seen.add(proxy.path("verdict") + " " + proxy.path("visibility"));
      seen.addAll(proxy.path("findings").findValuesAsText("code"));
    }
    for (JsonNode resource : afterack.api().items("/api/v1/proxies/edge/resources")) {
      seen.add(resource.path("name") + " " + resource.path("state") + resource.path("digest"));
    }
    return seen;
  }

  /** Over a bare socket, since a client would tidy the path. */
  private static int status(SocketFactory sockets, Address door, String request)
      throws IOException {
    try (Socket socket = sockets.createSocket()) {
      socket.connect(door.socketAddress());
      String head = request + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }
}
