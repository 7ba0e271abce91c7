package dev.afterack.server.http;

import static dev.afterack.server.Samples.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.server.config.Auth;
import dev.afterack.server.http.FakeService.Reply;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class AccessTest {
  private static final String TOKEN = "Authorization: Bearer sesame";

  @Test
  void aTokenGuardsAllThatTellsOfTheFleet() {
    try (FakeService service = new FakeService(Auth.bearer("sesame"))) {
      service.show(failing("shop-1"));
      for (String path :
          List.of(
              "/api/v1/summary",
              "/api/v1/events?after=x",
              "/api/v1/openapi.json",
              "/api/v1/resources/secret/tls.js",
              "/metrics",
              "/gates/traffic",
              "/gates/readiness?proxy=shop-1&wait=1ms",
              "/-/healthy/../../metrics")) {
        assertThat(service.get(path).status()).as(path).isEqualTo(401);
        assertThat(service.get(path, TOKEN + "!").headers()).as(path).contains("WWW-Authenticate");
        assertThat(service.get(path, TOKEN).status()).as(path).isNotEqualTo(401);
      }
      assertThat(service.get("/-/healthy").status()).isEqualTo(200);
      assertThat(service.get("/-/ready").status()).isEqualTo(200);
      assertThat(service.get("/probe.css").status()).isEqualTo(200);
    }
  }

  @Test
  void onlyTheRoutesThatAreMeantToBeOpenAnswerAStranger() {
    try (FakeService service = new FakeService(Auth.bearer("sesame"))) {
      Set<String> open = new TreeSet<>();
      for (String route : service.routes()) {
        for (String method : List.of("GET", "HEAD", "POST", "DELETE")) {
          String path = route.replace("{gate}", "traffic").replaceAll("\\{\\w+}", "cluster");
          if (!Set.of(401, 405).contains(FakeService.read(service.send(method, path)).status())) {
            open.add(route);
          }
        }
      }
      assertThat(open).containsExactly("/", "/-/healthy", "/-/ready", "/gates/readiness");
    }
  }

  @Test
  void aHeldRequestDoesNotOutliveItsToken() {
    Socket held;
    try (FakeService service = new FakeService(Auth.bearer("sesame"))) {
      service.show(failing("shop-1"));
      held = service.send("GET", "/gates/traffic?wait=5m", TOKEN);
      await().atMost(Duration.ofMinutes(1)).until(() -> service.polled.contains("shop-1"));
      service.admit(Auth.bearer("another"));
    }
    assertThat(FakeService.read(held).status()).isEqualTo(401);
  }

  @Test
  void readinessWithoutTheTokenSaysOnlyPassOrFail() {
    try (FakeService service = new FakeService(Auth.bearer("sesame"))) {
      service.show(failing("shop-1"));

      assertThat(service.get("/gates/readiness?proxy=shop-1").status()).isEqualTo(200);
      Reply open = service.get("/gates/readiness?proxy=nobody");
      assertThat(open.status()).isEqualTo(503);
      assertThat(open.body()).contains("\"status\":\"fail\"").doesNotContain("nobody");
      assertThat(service.get("/gates/readiness?proxy=nobody", TOKEN).body()).contains("unknown");
    }
  }

  @Test
  void withoutAuthOnlyLocalNamesAreAnswered() {
    try (FakeService unset = new FakeService(Auth.UNSET);
        FakeService none = new FakeService(Auth.NONE)) {
      for (String host : List.of("localhost", "127.0.0.1:9480", "[::1]:9480")) {
        assertThat(unset.get("/metrics", "Host: " + host).status()).as(host).isEqualTo(200);
      }
      for (String host : List.of("example.test", "localhost.example.test", "127.0.0.1.test")) {
        assertThat(unset.get("/metrics", "Host: " + host).status()).as(host).isEqualTo(403);
        assertThat(none.get("/metrics", "Host: " + host).status()).as(host).isEqualTo(403);
        assertThat(none.get("/-/healthy", "Host: " + host).status()).as(host).isEqualTo(200);
      }
      for (String host : List.of("afterack", "afterack.ops.svc:9480", "a.ops.svc.cluster.local")) {
        assertThat(unset.get("/metrics", "Host: " + host).status()).as(host).isEqualTo(403);
        assertThat(none.get("/metrics", "Host: " + host).status()).as(host).isEqualTo(200);
      }
    }
  }

  @Test
  void staticFilesComeCompressedUnderAStrictPolicyAndFromOneDirectory() {
    try (FakeService service = new FakeService(Auth.UNSET)) {
      assertThat(service.get("/probe.css", "Accept-Encoding: gzip").headers())
          .contains("text/css", "default-src 'self'", "nosniff", "gzip");
      assertThat(service.get("/../webui/probe.css").status()).isEqualTo(404);
      assertThat(service.get("/%2e%2e/webui/probe.css").status()).isEqualTo(404);
    }
  }

  @Test
  void gatesTakeAPostOfABoundedSizeWhateverItsType() {
    try (FakeService service = new FakeService(Auth.UNSET)) {
      String body = "{\"metadata\": {}" + " ".repeat(60_000) + "}";
      String form = "Content-Type: application/x-www-form-urlencoded";
      assertThat(service.post("/gates/traffic", body, form).body()).contains("\"pass\":false");
      Reply large =
          FakeService.read(service.send("POST", "/gates/traffic", "Content-Length: 65537"));
      assertThat(large.status()).isEqualTo(413);
      assertThat(large.body()).contains("over 65536 bytes");
      assertThat(FakeService.read(service.send("PUT", "/gates/traffic")).headers())
          .contains("GET, HEAD, POST");
    }
  }

  @Test
  void onlyReadsOfABoundedSizeAreAnswered() {
    try (FakeService service = new FakeService(Auth.UNSET)) {
      assertThat(FakeService.read(service.send("POST", "/metrics")).status()).isEqualTo(405);
      assertThat(FakeService.read(service.send("HEAD", "/metrics")).body()).isEmpty();
      assertThat(service.get("/metrics?" + "x".repeat(16_400)).status()).isEqualTo(414);
    }
  }
}
