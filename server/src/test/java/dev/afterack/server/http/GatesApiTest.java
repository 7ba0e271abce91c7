package dev.afterack.server.http;

import static dev.afterack.server.Samples.failing;
import static dev.afterack.server.Samples.healthy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.afterack.model.Assessment;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Proxy;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.server.config.Auth;
import dev.afterack.server.config.Settings;
import dev.afterack.server.fleet.SourceStatus;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.http.FakeService.Reply;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GatesApiTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @AutoClose private final FakeService service = new FakeService(Auth.UNSET);

  private int status(String query) {
    return service.get("/gates/traffic?" + query).status();
  }

  @Test
  void answersWithAStatusCodeAndEveryField() {
    service.show(healthy("cart-1"), failing("shop-1"));

    Reply refused = service.get("/gates/traffic");
    assertThat(refused.status()).isEqualTo(503);
    assertThat(refused.json().at("/failures/0/proxy").asText()).isEqualTo("shop-1");
    Reply passed = service.get("/gates/traffic?proxy=cart-1");
    assertThat(passed.status()).isEqualTo(200);
    assertThat(FakeService.fieldsOf(passed.json()))
        .isEqualTo("pass status reason passed total failures evidenceAt passesAt");
    assertThat(status("always200=true")).isEqualTo(200);
    assertThat(status("min=50%")).isEqualTo(200);
    assertThat(status("proxy=nobody")).isEqualTo(503);
    assertThat(status("wait=11m")).isEqualTo(400);
    assertThat(status("Proxy=cart-1")).isEqualTo(400);
    assertThat(service.get("/gates/trafic").body()).contains("did you mean traffic?");
  }

  @Test
  void doesNotPassWhileProxiesMayBeMissing() {
    service.show(healthy("cart-1"));
    service.view().setJoining(true);

    assertThat(service.get("/gates/traffic").json().get("status").asText()).isEqualTo("unknown");
    assertThat(service.get("/gates/readiness").status()).isEqualTo(200);
    assertThat(status("proxy=cart-1")).isEqualTo(200);
  }

  @Test
  void aSelectorOnTheClusterWaitsForTargetsThatHaveNotNamedTheirs() {
    Watched seen = healthy("cart-1");
    service.show(
        new Watched(
            new Proxy("cart-1", Map.of("cluster", "cart", "app", "cart"), seen.assessment()),
            seen.admin()),
        neverSeen("new", null));

    assertThat(status("selector=cluster=cart")).isEqualTo(503);
    assertThat(status("selector=app=cart")).isEqualTo(200);

    service.show(neverSeen("new", "refused"));
    assertThat(
            service
                .get("/gates/traffic?selector=cluster=cart")
                .json()
                .at("/failures/0/proxy")
                .asText())
        .isEqualTo("new");
    assertThat(status("selector=cluster=cart,app=cart")).isEqualTo(200);
    assertThat(service.get("/gates/readiness?selector=cluster=cart").status()).isEqualTo(200);
  }

  private static Watched neverSeen(String address, String error) {
    Evidence none = Evidence.live(Feed.awaited(), Feed.none());
    Assessment unknown =
        HealthModel.assess(Memory.EMPTY, none, Settings.DEFAULT_POLICY, Instant.now()).assessment();
    return new Watched(
        new Proxy(address, Map.of(), unknown),
        new SourceStatus(SourceStatus.Kind.ADMIN, address, address, error, null));
  }

  @Test
  void aProxyCanBeAskedByNamesThatHoldWhenItsIdChanges() {
    service.view().put("10.0.0.1:9901", healthy("edge@10.0.0.1:9901"), null);
    service.view().put("10.0.0.2:9901", failing("edge@10.0.0.2:9901"), null);
    assertThat(status("proxy=10.0.0.1:9901")).isEqualTo(200);
    assertThat(status("proxy=10.0.0.2:9901")).isEqualTo(503);

    service.view().put("10.0.0.1:9901", healthy("edge"), "10.0.0.2:9901");
    assertThat(status("proxy=10.0.0.1:9901")).isEqualTo(200);
    assertThat(status("proxy=edge@10.0.0.1:9901")).isEqualTo(200);
    assertThat(status("proxy=other@10.0.0.1:9901")).isEqualTo(503);
  }

  @Test
  void aWaitPassesOnAReadThatBeganAfterIt() {
    service.show(healthy("cart-1"), healthy("shop-1"));
    assertThat(status("proxy=shop-1&wait=200ms")).as("only an earlier read").isEqualTo(503);
    service.polled.clear();

    Socket waiting = service.send("GET", "/gates/traffic?proxy=cart-1&wait=1m");
    await().atMost(PATIENCE).until(() -> service.polled.contains("cart-1"));
    service.show(healthy("cart-1"));

    assertThat(FakeService.read(waiting).status()).isEqualTo(200);
  }

  @Test
  void maxAgeSaysHowOldAReadMayBe() {
    service.show(healthy("cart-1"));
    assertThat(status("maxAge=0")).isEqualTo(503);
    assertThat(status("maxAge=0&wait=1ms")).isEqualTo(503);
    assertThat(status("maxAge=1h")).isEqualTo(200);
    assertThat(status("maxAge=1h&wait=1ms")).isEqualTo(200);
    assertThat(status("maxAge=0&failStatus=412")).isEqualTo(412);
    for (String bad : List.of("maxAge=5", "maxAge=", "failFast=yes", "failStatus=200")) {
      assertThat(service.get("/gates/traffic?" + bad).json().get("detail").asText())
          .startsWith(bad.replaceFirst("=.*", ": "));
    }
    assertThat(service.get("/gates/traffic?maxage=1s").body()).contains("maxAge");
    assertThat(service.get("/gates/readiness?maxAge=1s").status()).isEqualTo(400);
  }

  @Test
  void failFastEndsAWaitOnlyOnAReadThatBeganAfterIt() {
    service.show(failing("shop-1"));
    assertThat(service.get("/gates/traffic?wait=200ms&failFast=true").body())
        .contains("\"status\":\"pending\"");
    service.polled.clear();
    Socket waiting = service.send("GET", "/gates/traffic?wait=10m&failFast=true");
    await().atMost(PATIENCE).until(() -> service.polled.contains("shop-1"));
    service.show(failing("shop-1"));
    assertThat(FakeService.read(waiting).json().get("status").asText()).isEqualTo("fail");
  }

  @Test
  void thoseWhoWaitAreAnsweredWhenTheServiceStops() {
    Socket waiting;
    try (FakeService stopping = new FakeService(Auth.UNSET)) {
      stopping.show(failing("shop-1"));
      waiting = stopping.send("GET", "/gates/traffic?wait=1m");
      await().atMost(PATIENCE).until(() -> !stopping.polled.isEmpty());
    }

    assertThat(FakeService.read(waiting).body()).contains("\"pass\":false,\"status\":\"unknown\"");
  }

  @Test
  void waitsAreLimitedInNumberAndFreedWhenTheClientLeaves() throws IOException {
    List<Socket> waiting = new ArrayList<>();
    for (int i = 0; i < GateWaits.MAX_WAITING; i++) {
      service.show(failing("shop-" + i));
      waiting.add(service.send("GET", "/gates/traffic?wait=2m&proxy=shop-" + i));
    }
    await().atMost(PATIENCE).until(() -> service.polled.size() == GateWaits.MAX_WAITING);
    assertThat(status("wait=1ms")).isEqualTo(429);
    assertThat(status("")).isEqualTo(503);

    for (Socket socket : waiting) {
      socket.close();
    }
    await().atMost(PATIENCE).until(() -> status("wait=1ms") == 503);
  }
}
