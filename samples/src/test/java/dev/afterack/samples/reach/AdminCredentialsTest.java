package dev.afterack.samples.reach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.afterack.samples.scenario.AfterackApi;
import dev.afterack.samples.testbed.Await;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Where Afterack's requests go, and what they carry. */
class AdminCredentialsTest {
  @AutoClose private final TestBed bed = new TestBed(Protocol.DELTA);

  /** A target that refuses, and quotes the credentials that it got. */
  private record Listener(String address, Set<String> heard) {}

  @Test
  void eachTargetGetsOnlyItsOwnAndNoneIsShown() throws IOException {
    Listener own = listen(401, "");
    Listener matched = listen(401, "");
    Listener other = listen(401, "");
    Path token = bed.write(Path.of("token"), "hush-first\n");
    Served afterack =
        Served.start(
            bed,
            """
            admin:
              - {address: %s, headers: {X-Key: hush-own}}
              - %s
              - %s
            adminAccess: {hosts: 127.0.0.0/8, bearerTokenFile: token, headers: {X-Key: {valueFile: token}}}
            """
                .formatted(
                    own.address(),
                    matched.address(),
                    other.address().replace("127.0.0.1", "localhost")));
    Await.until("the token", () -> matched.heard().contains("Bearer hush-first hush-first"));

    bed.write(token, "hush-second");

    Await.until("the new token", () -> matched.heard().contains("Bearer hush-second hush-second"));
    Await.until("the others", () -> !own.heard().isEmpty() && !other.heard().isEmpty());
    assertThat(own.heard()).containsExactly("null hush-own");
    assertThat(other.heard()).containsExactly("null null");
    afterack.awaitText("/api/v1/sources", "answered 401");
    for (String route : List.of("sources", "proxies", "problems", "history", "summary")) {
      assertThat(afterack.api().get("/api/v1/" + route).body()).doesNotContain("hush");
    }
  }

  @Test
  void withTlsSetNothingIsSentInPlainText() throws IOException {
    int tlsHandshake = 0x16;
    try (ServerSocket target = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      target.setSoTimeout((int) Await.LIMIT.toMillis());
      String config = "admin: {address: 'http://127.0.0.1:%d', tls: true, bearerToken: hush}";
      Served.start(bed, config.formatted(target.getLocalPort()));

      try (Socket poll = target.accept()) {
        assertThat(poll.getInputStream().read()).isEqualTo(tlsHandshake);
      }
    }
  }

  @Test
  void neitherARedirectNorARequestChoosesWhatIsPolled() throws IOException {
    Listener bystander = listen(200, "");
    Listener target = listen(307, "http://" + bystander.address() + "/config_dump");
    Served afterack =
        Served.start(bed, "admin: {address: %s, bearerToken: hush}".formatted(target.address()));

    afterack.awaitText("/api/v1/sources", "a redirect that is not followed");
    for (String path :
        List.of(
            "/gates/traffic?wait=600ms&proxy=",
            "/gates/readiness?wait=1ms&proxy=",
            "/gates/traffic?admin=",
            "/metrics?target=",
            "/api/v1/proxies/",
            "/api/v1/sources?address=")) {
      afterack.api().get(path + AfterackApi.encode(bystander.address()));
    }

    assertThat(afterack.api().items("/api/v1/sources")).hasSize(1);
    assertThat(target.heard()).containsExactly("Bearer hush null");
    assertThat(bystander.heard()).isEmpty();
  }

  private Listener listen(int status, String location) throws IOException {
    Set<String> heard = ConcurrentHashMap.newKeySet();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          var headers = exchange.getRequestHeaders();
          String got = headers.getFirst("Authorization") + " " + headers.getFirst("X-Key");
          heard.add(got);
          exchange.getResponseHeaders().set("Location", location);
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(got.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    bed.<AutoCloseable>own(() -> server.stop(0));
    return new Listener("127.0.0.1:" + server.getAddress().getPort(), heard);
  }
}
