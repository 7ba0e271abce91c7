package dev.afterack.samples;

import static dev.afterack.samples.scenario.AfterackApi.encode;
import static dev.afterack.samples.testbed.Resources.genericSecret;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.scenario.Finding;
import dev.afterack.samples.scenario.ProxyView;
import dev.afterack.samples.scenario.Story;
import dev.afterack.samples.testbed.Address;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Backend;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.ChildProcess;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.HttpListener;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.ResourceType;
import dev.afterack.samples.testbed.Resources;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A real {@code afterack serve} process, on a real Envoy and its control plane. */
class ServeProcessTest {
  private final Certificate ca = Certificate.authority("test CA");
  private final Certificate served = ca.issue("shop.test");
  private final Certificate renewed = ca.issue("shop.test");

  private TestBed bed;
  private Backend app;
  private Envoy envoy;
  private HttpListener web;
  private Path data;
  private URI server;
  private AfterackApi api;

  @BeforeEach
  void startEnvoy() {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.STATE_OF_THE_WORLD);
    data = bed.directory().resolve("data");
    app = bed.backend("app");
    envoy = bed.envoy("edge");
    Story.serveShop(envoy, app);
    web = envoy.listener("web", "routes").withTls("cert");
    envoy.xds().push(web, secret("cert", served));
    envoy.start();
  }

  @AfterEach
  void closeBed() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void promtoolAcceptsTheMetrics() throws Exception {
    serve();
    awaitVerdict("ok");
    envoy.xds().push(envoy.listener("odd \"name\" \\ {x=1}", "absent\ntable"));
    pushWrongKey();
    awaitFinding("secret-not-loaded", "secret cert");
    awaitFinding("reference-missing", "");
    Path metrics = bed.write(Path.of("metrics.txt"), api.get("/metrics").body());

    Process promtool;
    try {
      promtool =
          new ProcessBuilder("promtool", "check", "metrics")
              .redirectInput(metrics.toFile())
              .redirectErrorStream(true)
              .start();
    } catch (IOException e) {
      RealParts.absent("no promtool (Debian has it in the package prometheus)");
      return;
    }
    String complaints = new String(promtool.getInputStream().readAllBytes(), UTF_8);

    assertThat(promtool.waitFor()).as(complaints).isZero();
    assertThat(Files.readString(metrics))
        .contains(
            "xds_proxy_verdict{",
            "xds_proxy_sync{",
            "xds_resources{",
            "xds_resource_state{",
            "xds_findings{",
            "xds_certificate_expiry_timestamp_seconds{",
            "xds_evidence_timestamp_seconds{");
  }

  @Test
  void historyAndSinceSurviveKill9() {
    ChildProcess first = serve();
    awaitVerdict("ok");
    pushWrongKey();
    Finding before = awaitFinding("secret-not-loaded", "secret cert");
    Await.until("the finding in history", () -> history().toString().contains("secret-not-loaded"));
    List<JsonNode> historyBefore = history();

    first.close();
    Instant killedAt = Instant.now();
    serve();

    Finding after = awaitFinding("secret-not-loaded", "secret cert");
    assertThat(after.since()).isEqualTo(before.since());
    assertThat(Instant.parse(after.since())).isBefore(killedAt);
    assertThat(history()).containsAll(historyBefore);
  }

  @Test
  void eventsAreNeitherLostNorRepeatedAcrossKill9() throws IOException {
    ChildProcess first = serve();
    List<String> received = new ArrayList<>();
    String lastId;
    try (EventLines events = new EventLines(server, "0")) {
      readUntil(events, "\"to\":\"ok\"", received);
      lastId = events.lastId();
      pushWrongKey();
      Await.until(
          "the finding in history", () -> history().toString().contains("secret-not-loaded"));
      first.close();
    }
    envoy.xds().push(routesTo("routes", "absent")).acked();
    serve();
    try (EventLines events = new EventLines(server, lastId)) {
      readUntil(events, "reference-missing", received);
    }

    List<String> oldestFirst =
        new ArrayList<>(
            history().stream()
                .filter(entry -> !entry.path("kind").asText().equals("gap"))
                .map(JsonNode::toString)
                .toList());
    assertThat(received.removeIf(data -> data.contains("Afterack was killed"))).isTrue();
    Collections.reverse(oldestFirst);
    assertThat(oldestFirst).startsWith(received.toArray(String[]::new));
    assertThat(received).anyMatch(entry -> entry.contains("secret-not-loaded"));
  }

  private static void readUntil(EventLines events, String text, List<String> received)
      throws IOException {
    assertThat(events.next().name()).isEqualTo("ready");
    do {
      received.add(events.next().data());
    } while (!received.get(received.size() - 1).contains(text));
  }

  @Test
  void nothingPrivateReachesTheApiTheLogsOrTheDatabase() throws IOException {
    String header = "header-value-7f3a91c2";
    String hmac = "generic-secret-5be0d8417";
    String refusedHeader = "refused-header-c44e10ab";
    ChildProcess serve = serve();
    envoy
        .xds()
        .push(
            routesTo("routes", "app").with(addsHeader(header)),
            genericSecret("hmac", hmac),
            web.withTlsContext("disable_stateless_session_resumption: true")
                .withFilter(injectsCredential("hmac")))
        .acked();
    Await.until(
        "Envoy to use the header and the secret",
        () ->
            envoy.client("web").tls("shop.test").get("/").isFrom(app)
                && app.lastHeader("x-api-key").equals(header)
                && app.lastHeader("authorization").equals(hmac));
    awaitVerdict("ok");
    var seen = new StringBuilder(everythingInTheApi());

    // A NACK for a broken constraint quotes the whole resource.
    var badRoutes = routesTo("routes", "app").with(addsHeader(refusedHeader));
    String routeNack =
        envoy.xds().push(badRoutes.with("/virtual_hosts/0", "domains: []")).nacked().error();
    assertThat(routeNack).contains(refusedHeader);
    awaitFinding("config-rejected", "route routes");
    var badSecret = secret("cert", renewed).with("tls_certificate: {ocsp_staple: {filename: ''}}");
    assertThat(envoy.xds().push(badSecret).nacked().error()).contains(keyMaterial(renewed));
    awaitFinding("", "secret cert");
    Await.until("both in history", () -> history().toString().contains("\"cert\""));
    seen.append(everythingInTheApi());
    serve.close();

    String database = everythingUnder(data);
    assertThat(seen).contains("x-api-key", "config-rejected");
    assertThat(database).contains("config-rejected");
    List<String> secrets = new ArrayList<>();
    for (String plain : List.of(header, hmac, refusedHeader)) {
      secrets.addAll(List.of(plain, base64(plain).substring(0, 24)));
    }
    for (Certificate certificate : List.of(served, renewed)) {
      secrets.addAll(
          List.of(keyMaterial(certificate), base64(certificate.keyPem()).substring(104, 120)));
    }
    for (String secret : secrets) {
      assertThat(seen.toString().contains(secret)).as("%s is in the API", secret).isFalse();
      assertThat(serve.log().contains(secret)).as("%s is in the log", secret).isFalse();
      assertThat(database.contains(secret)).as("%s is in the database", secret).isFalse();
    }
  }

  private ChildProcess serve() {
    Address listen = bed.freeAddress();
    List<String> arguments =
        List.of(
            "dev.afterack.server.Main",
            "serve",
            "--admin=" + envoy.admin().target(),
            "--csds=" + bed.controlPlane().address(),
            "--listen=" + listen,
            "--data=" + data,
            "--interval=500ms",
            "--grace=5s");
    ChildProcess process =
        bed.own(JavaProcess.start(bed.directory().resolve("serve.log"), arguments));
    server = URI.create("http://" + listen);
    api = new AfterackApi(server);
    Await.value(
        () -> "serve to be ready:\n" + process.logTail(),
        () -> Stream.of(api.get("/-/ready")).filter(reply -> reply.status() == 200).findAny());
    return process;
  }

  private void pushWrongKey() {
    envoy.xds().push(secret("cert", renewed.withKeyOf(served))).nacked();
    envoy.xds().resend(ResourceType.SECRET).acked();
  }

  private void awaitVerdict(String verdict) {
    Instant now = Instant.now();
    Await.value(
        () -> "the verdict " + verdict + " in " + api.proxies(),
        () ->
            api.proxies().stream()
                .filter(proxy -> proxy.verdict().equals(verdict) && proxy.hasEvidenceAfter(now))
                .findAny());
  }

  private Finding awaitFinding(String code, String subject) {
    return Await.value(
        () -> code + " on " + subject + " in " + api.proxies(),
        () ->
            api.proxies().stream()
                .flatMap(proxy -> proxy.findings().stream())
                .filter(one -> one.code().startsWith(code) && one.subject().startsWith(subject))
                .findAny());
  }

  private List<JsonNode> history() {
    return api.items("/api/v1/history");
  }

  private String everythingInTheApi() {
    var paths =
        new ArrayList<>(List.of("/metrics", "/gates/traffic", "/gates/readiness?proxy=edge"));
    Stream.of("summary", "problems", "proxies", "proxies/edge", "proxies/edge/resources")
        .forEach(path -> paths.add("/api/v1/" + path));
    for (ProxyView proxy : api.proxies()) {
      for (JsonNode resource : proxy.resources()) {
        String name = resource.path("type").asText() + "/" + encode(resource.path("name").asText());
        paths.add("/api/v1/resources/" + name);
        paths.add("/api/v1/proxies/edge/resources/" + name);
      }
    }
    return paths.stream().map(path -> api.get(path).body()).toList() + history().toString();
  }

  private static String everythingUnder(Path directory) throws IOException {
    var bytes = new StringBuilder();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        bytes.append(Files.readString(file, ISO_8859_1));
      }
    }
    return bytes.toString();
  }

  /** The end of the PEM's first line. What comes before it is the same in all EC keys. */
  private static String keyMaterial(Certificate certificate) {
    return certificate.keyPem().lines().toList().get(1).substring(48);
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String addsHeader(String value) {
    return "request_headers_to_add: [{header: {key: x-api-key, value: %s}}]".formatted(value);
  }

  private static String injectsCredential(String secret) {
    return """
        name: credentials
        typed_config:
          "@type": envoy.extensions.filters.http.credential_injector.v3.CredentialInjector
          credential:
            name: generic
            typed_config:
              "@type": envoy.extensions.http.injected_credentials.generic.v3.Generic
              credential: %s
        """
        .formatted(Resources.sds(secret));
  }
}
