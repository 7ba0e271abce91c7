package dev.afterack.samples.csds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.ProxyView;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import dev.afterack.server.AfterackServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** From the config file to a real gRPC server. */
class CsdsAccessTest {
  private final TestBed bed = new TestBed(Protocol.STATE_OF_THE_WORLD);
  private final Certificate authority = Certificate.authority("ca");

  @AfterEach
  void close() {
    bed.close();
  }

  @Test
  void followsACertificateAndATokenAsTheyRotate() throws IOException {
    SecuredCsds csds = new SecuredCsds(bed, authority, true);
    csds.token = "first-token";
    writeClient("first.test");
    bed.write(Path.of("token"), "first-token\n");
    AfterackApi api =
        serve(
            csds,
            "tls: {caFile: ca.pem, certFile: client.pem, serverName: csds.test}, bearerTokenFile: token");
    Await.until("the node", () -> api.proxies().size() == 1);
    assertThat(csds.clientName).contains("first.test");

    writeClient("second.test");
    Await.until("the new certificate", () -> csds.clientName.contains("second.test"));

    csds.token = "second-token";
    Await.until("the refusal", () -> sources(api).contains("denies access"));
    assertThat(sources(api)).contains("not valid").doesNotContain("first-token");
    bed.write(Path.of("token"), "second-token");
    Await.until("the new token", () -> !sources(api).contains("denies access"));
  }

  @Test
  void aGrpcApplicationGetsItsAdminAccess() throws IOException {
    SecuredCsds application = new SecuredCsds(bed, authority, false);
    application.token = "for-applications";
    Path config =
        bed.write(
            Path.of("grpc.yaml"),
            "admin: 'grpc:%s'\nadminAccess: {tls: {insecureSkipVerify: true}, bearerToken: for-applications}"
                .formatted(application.address));
    bed.own(
        AfterackServer.start(
            "--config=" + config, "--data=" + config + ".data", "--listen=127.0.0.1:0"));

    Await.until("a request that was let in", () -> application.request != null);
    assertThat(application.header("authorization")).isEqualTo("Bearer for-applications");
  }

  @Test
  void aNodeThatOnlyCsdsKnowsHasItsSyncAndNothingProven() throws IOException {
    SecuredCsds csds = new SecuredCsds(bed, authority, false);
    csds.token = "t";
    AfterackApi api = serve(csds, "tls: {insecureSkipVerify: true}, bearerToken: t");
    Await.until("the node", () -> api.proxies().size() == 1);

    ProxyView proxy = api.proxies().get(0);
    assertThat(proxy.field("sync").asText()).isEqualTo("acked");
    assertThat(proxy.resources())
        .extracting(resource -> resource.path("state").asText())
        .containsExactly("unverified");
    assertThat(proxy.gate().http()).isEqualTo(503);
    assertThat(api.get("/gates/effective?resource=cluster/app&intended=true").status())
        .isEqualTo(503);
  }

  @Test
  void sendsNoTokenToAServerWithAnotherName() throws IOException {
    SecuredCsds csds = new SecuredCsds(bed, authority, false);
    AfterackApi api = serve(csds, "tls: {caFile: ca.pem, serverName: other.test}, bearerToken: t");

    Await.until("the failure", () -> sources(api).contains("failed the TLS handshake"));
    assertThat(csds.header("authorization")).isNull();
  }

  @Test
  void asksAsTrafficDirectorExpectsWithAGoogleToken() throws Exception {
    SecuredCsds csds = new SecuredCsds(bed, authority, false);
    csds.token = "from-the-token-endpoint";
    Address tokens = bed.freeAddress();
    HttpServer endpoint = HttpServer.create(tokens.socketAddress(), 0);
    AtomicInteger issued = new AtomicInteger();
    endpoint.createContext(
        "/token",
        exchange -> {
          issued.incrementAndGet();
          byte[] body =
              "{\"access_token\": \"from-the-token-endpoint\", \"expires_in\": 3600}"
                  .getBytes(StandardCharsets.UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    endpoint.start();
    bed.<AutoCloseable>own(() -> endpoint.stop(0));
    String key =
        Base64.getMimeEncoder()
            .encodeToString(
                java.security.KeyPairGenerator.getInstance("RSA")
                    .generateKeyPair()
                    .getPrivate()
                    .getEncoded());
    bed.write(
        Path.of("account.json"),
        new ObjectMapper()
            .writeValueAsString(
                Map.of(
                    "type",
                    "service_account",
                    "client_id",
                    "1",
                    "client_email",
                    "afterack@shop.test",
                    "private_key_id",
                    "1",
                    "private_key",
                    "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n",
                    "token_uri",
                    "http://" + tokens + "/token")));

    AfterackApi api =
        serve(
            csds,
            """
        tls: {caFile: ca.pem, serverName: csds.test}, clientId: me,
          google: {credentialsFile: account.json, quotaProject: 123},
          nodes: [{idPrefix: far, metadata: {TRAFFICDIRECTOR_GCP_PROJECT_NUMBER: 123}}]""");
    Await.until("the node", () -> api.proxies().size() == 1);
    Instant first = Instant.now();
    Await.until("another poll", () -> api.proxies().get(0).hasEvidenceAfter(first));

    assertThat(issued).hasValue(1);
    assertThat(csds.header("x-goog-user-project")).isEqualTo("123");
    assertThat(csds.request.getNode().getId()).isEqualTo("me");
    var matcher = csds.request.getNodeMatchers(0);
    assertThat(matcher.getNodeId().getPrefix()).isEqualTo("far");
    assertThat(matcher.getNodeMetadatas(0).getPath(0).getKey())
        .isEqualTo("TRAFFICDIRECTOR_GCP_PROJECT_NUMBER");
    assertThat(matcher.getNodeMetadatas(0).getValue().getStringMatch().getExact()).isEqualTo("123");
  }

  private void writeClient(String name) {
    Certificate client = authority.issue(name);
    bed.write(Path.of("client.pem"), client.pem() + client.keyPem());
  }

  private static String sources(AfterackApi api) {
    return api.items("/api/v1/sources").toString();
  }

  private AfterackApi serve(SecuredCsds csds, String keys) {
    bed.write(Path.of("ca.pem"), authority.pem());
    Path config =
        bed.write(
            Path.of("afterack.yaml"),
            "store: {url: 'jdbc:h2:mem:%s'}\ncsds: {address: '%s', %s}"
                .formatted(UUID.randomUUID(), csds.address, keys));
    return new AfterackApi(
        bed.own(
                AfterackServer.start(
                    "--config", config.toString(), "--listen", "127.0.0.1:0", "--interval", "1s"))
            .uri());
  }
}
