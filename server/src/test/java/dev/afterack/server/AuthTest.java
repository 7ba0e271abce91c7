package dev.afterack.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Roles, sign-in through a proxy, and open gates, from the config file to the answer. */
class AuthTest {
  private static final String SILENCES = "/api/v1/silences";
  private static final String SILENCE =
      """
      {"match": {"resource": "*"}, "duration": "1h", "reason": "r", "createdBy": "claimed"}""";
  private static final String PROXY =
      """
      auth:
        proxy:
          peers: [%s]
          userHeader: X-User
          groupsHeader: X-Groups
          silence: {users: [oncall], groups: [sre]}
      """;

  @TempDir Path dir;
  private RunningService service;

  @AfterEach
  void stop() {
    if (service != null) {
      service.close();
    }
  }

  @Test
  void eachTokenHasItsRole() throws IOException {
    start(
        """
        reload: {http: true}
        auth:
          token: all
          tokens: [{name: grafana, token: look}, {name: ci, token: hush, role: silence}]
        """);

    assertThat(service.get("/metrics", bearer("look")).statusCode()).isEqualTo(200);
    assertThat(service.get("/api/v1/session", bearer("look")).body())
        .contains("\"name\":\"grafana\"", "\"maySilence\":false");
    assertThat(silence(bearer("look")).statusCode()).isEqualTo(403);
    assertThat(service.send("DELETE", SILENCES + "/x", "", bearer("look")).statusCode())
        .isEqualTo(403);
    assertThat(silence(bearer("hush")).body()).contains("\"createdBy\":\"claimed via ci\"");
    assertThat(service.send("POST", "/-/reload", "", bearer("hush")).statusCode()).isEqualTo(403);
    assertThat(silence(bearer("all")).body()).contains("\"createdBy\":\"claimed\"");
    assertThat(service.send("POST", "/-/reload", "", bearer("all")).statusCode()).isEqualTo(200);
    assertThat(service.send("POST", "/-/reload?dryRun=true", "", bearer("all")).statusCode())
        .isEqualTo(400);
    assertThat(service.get("/metrics", bearer("al")).statusCode()).isEqualTo(401);
  }

  @Test
  void aRotatedTokenEndsItsStreamsAndARemovedOneIsRevoked() throws Exception {
    Path file = Files.writeString(dir.resolve("token"), "old\n");
    start("auth: {tokenFile: token}");
    HttpRequest events =
        HttpRequest.newBuilder(service.server.uri().resolve("/api/v1/events"))
            .headers(bearer("old"))
            .build();
    var stream = HttpClient.newHttpClient().send(events, HttpResponse.BodyHandlers.ofLines());
    assertThat(stream.statusCode()).isEqualTo(200);

    Files.writeString(file, "new\n");

    CompletableFuture.supplyAsync(() -> stream.body().toList()).get(1, TimeUnit.MINUTES);
    awaitStatus("new", 200);
    awaitStatus("old", 401);
    Files.delete(file);
    awaitStatus("new", 401);
  }

  @Test
  void aTrustedProxyNamesTheUser() throws IOException {
    start(PROXY.formatted("127.0.0.0/8"));

    assertThat(service.get("/metrics").statusCode()).isEqualTo(401);
    assertThat(service.get("/metrics", "X-User", "viewer").statusCode()).isEqualTo(200);
    assertThat(service.get("/metrics", "X-User", "a", "X-User", "b").statusCode()).isEqualTo(401);
    assertThat(silence("X-User", "viewer", "X-Groups", "sre-fans").statusCode()).isEqualTo(403);
    assertThat(silence("X-User", "viewer", "X-Groups", "dev, sre").body())
        .contains("\"createdBy\":\"viewer\"");
    assertThat(silence("X-User", "oncall", "Authorization", "Bearer the-proxy's").statusCode())
        .isEqualTo(201);

    service.reload(PROXY.formatted("127.0.0.2"));
    assertThat(service.get("/metrics", "X-User", "a", "X-Forwarded-For", "127.0.0.2").statusCode())
        .isEqualTo(401);
  }

  @Test
  void anOpenGateSaysOnlyWhetherItPasses() throws IOException {
    String open = "auth: {token: all, openGates: [effective]%s}";
    start(open.formatted(""));
    String gate = "/gates/effective?resource=route/shop&";

    assertThat(service.get("/gates/traffic").statusCode()).isEqualTo(401);
    assertThat(service.get(gate + "version=2", bearer("all")).body()).contains("unknown");
    HttpResponse<String> answer = service.get(gate + "version=2");
    assertThat(answer.statusCode()).isEqualTo(503);
    assertThat(answer.body()).contains("\"status\":\"fail\"").doesNotContain("shop");
    for (String guarded : List.of("contains=a", "absent=a", "%63ontains=a", "version=2&wait=1ms")) {
      assertThat(service.get(gate + guarded).statusCode()).as(guarded).isEqualTo(401);
    }
    assertThat(service.send("POST", gate, "{\"metadata\": {\"contains\": \"a\"}}").statusCode())
        .isEqualTo(401);

    service.reload(open.formatted(", openParameters: [contains, wait]"));
    assertThat(service.get(gate + "contains=a&wait=1ms").statusCode()).isEqualTo(503);
    assertThat(service.get(gate + "absent=a").statusCode()).isEqualTo(401);
    assertThat(service.get("/gates/readiness?proxy=a&wait=1ms").statusCode()).isEqualTo(401);
  }

  @Test
  void strangersCannotTakeEveryPlaceForHeldRequests() throws IOException {
    start("auth: {token: all, openGates: traffic, openParameters: wait}");
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpRequest held =
        HttpRequest.newBuilder(service.server.uri().resolve("/gates/traffic?wait=5m")).build();

    var answers =
        Stream.generate(() -> client.sendAsync(held, HttpResponse.BodyHandlers.ofString()))
            .limit(33)
            .toList();

    await().atMost(Duration.ofMinutes(1)).until(() -> answers.stream().anyMatch(a -> a.isDone()));
    assertThat(answers.stream().filter(a -> a.isDone()).map(a -> a.join().statusCode()))
        .containsExactly(429);
    assertThat(service.get("/gates/traffic?wait=1ms", bearer("all")).statusCode()).isEqualTo(503);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "auth: none",
        "auth: {proxy: {peers: 127.0.0.1, userHeader: X-User}}",
        "auth: {token: all, openGates: traffic}"
      })
  void otherSitesCannotBorrowABrowser(String auth) throws IOException {
    start(auth + "\nallowedHosts: [afterack.example.test]");

    assertThat(gate("Host: afterack.example.test")).isEqualTo(503);
    assertThat(gate("Host: rebound.example.test")).isEqualTo(403);
    assertThat(gate("Host: localhost", "Sec-Fetch-Site: cross-site")).isEqualTo(403);
    assertThat(gate("Host: localhost", "Origin: http://localhost:81")).isEqualTo(403);
    assertThat(gate("Host: localhost", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"))
        .isEqualTo(503);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          auth: {openGates: traffic}                              | no token
          auth: {token: hunter2, openGates: trafic}               | trafic (expected: any of
          auth: {tokens: [hunter2]}                               | not shown (expected: a mapping
          auth: {tokens: {name: a, token: hunter2, role: root}}   | role: root (expected:
          auth: {proxy: {userHeader: X-User}}                     | peers: no value
          auth: {proxy: {peers: proxy.test, userHeader: X-User}}  | (expected: the proxy's IP
          auth: {proxy: {peers: 127.0.0.1, userHeader: U, silence: {groups: sre}}} | groupsHeader: no value
          auth: {proxy: {peers: 127.0.0.1, userHeader: U, signOutUrl: 'javascript:1'}} | an http(s) URL
          tls: {keyFile: k}                                       | no certFile
          tls: {certFile: '-----BEGIN hunter2'}                   | not its contents
          """)
  void mistakesAreNamed(String yaml, String complaint) {
    assertThatThrownBy(() -> start(yaml))
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("hunter2");
  }

  private void start(String yaml) throws IOException {
    Files.writeString(dir.resolve("targets.json"), "[]");
    service = new RunningService(dir, yaml + "\ntargets: targets.json");
  }

  private HttpResponse<String> silence(String... headers) {
    String[] all =
        Stream.concat(Stream.of(headers), Stream.of("Content-Type", "application/json"))
            .toArray(String[]::new);
    return service.send("POST", SILENCES, SILENCE, all);
  }

  /** The JDK's client cannot set {@code Host}. */
  private int gate(String... headers) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), service.server.uri().getPort())) {
      String request =
          "GET /gates/traffic HTTP/1.1\r\nX-User: a\r\n"
              + String.join("\r\n", headers)
              + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }

  private void awaitStatus(String token, int status) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> service.get("/metrics", bearer(token)).statusCode() == status);
  }

  private static String[] bearer(String token) {
    return new String[] {"Authorization", "Bearer " + token};
  }
}
