package dev.afterack.controlplane.client;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.envoyproxy.controlplane.cache.Resources;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class AfterackClientTest {
  private static final ResourceId WEB = ResourceId.listener("web");
  private static final Duration LONG = ChronoUnit.FOREVER.getDuration();
  private static final String FAILED_AT =
      "{'state': 'failed', 'version': '%s', 'live': {'name': 'web'}}";

  private ScriptedServer server;

  @BeforeEach
  void start() throws IOException {
    server = new ScriptedServer();
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  @Test
  void ridesThroughOutagesToTheGatesPass() throws Exception {
    var outcome = awaitVersion2(Proxies.matching("app=shop").expecting(3), LONG);
    server.next().answer(503, "no healthy upstream");
    server.next().answer(429, "{'detail': 'busy'}");
    server.next().answer(200, gate("novel"));
    String head = server.next().answer(200, gate("pass")).head();

    assertThat(outcome.get().kind()).isEqualTo(Outcome.Kind.EFFECTIVE);
    assertThat(head)
        .startsWith(
            "GET /ops/afterack/gates/effective?selector=app%3Dshop&expect=3&version=2&resource=listener%2Fweb&wait=")
        .containsPattern("&maxAge=[1-9]\\d+ms");
  }

  @Test
  void outwaitsTheFailureOfAnEarlierVersion() throws Exception {
    var outcome = awaitVersion2(Proxies.all(), LONG);
    server.next().answer(200, gate("fail", "a"));
    server.next().answer(200, FAILED_AT.formatted("1"));
    String held = server.next().answer(200, gate("pass")).head();

    assertThat(outcome.get().isEffective()).isTrue();
    assertThat(held).contains("failFast=false");
  }

  @Test
  void doesNotBlameContentsThatArrivedAfterTheGateFailed() throws Exception {
    var outcome = awaitVersion2(Proxies.all(), LONG);
    server.next().answer(200, gate("fail", "a"));
    server.next().answer(200, "{'state': 'effective', 'version': '2'}");
    server.next().answer(200, gate("pass"));

    assertThat(outcome.get().isEffective()).isTrue();
  }

  @Test
  void failsOnceMoreProxiesAreToBlameThanTheShareAllows() throws Exception {
    var outcome = awaitVersion2(Proxies.all().atLeastPercent(75), LONG);
    for (String versionOnB : List.of("1", "2")) {
      server.next().answer(200, gate("fail", "a/1", "b"));
      assertThat(server.next().answer(200, FAILED_AT.formatted("2")).head())
          .startsWith("GET /ops/afterack/api/v1/proxies/a%2F1/resources/listener/web ");
      server.next().answer(200, FAILED_AT.formatted(versionOnB));
    }
    server.next().answer(200, gate("fail", "a/1", "b"));

    assertThat(outcome.get().kind()).isEqualTo(Outcome.Kind.FAILED);
    assertThat(outcome.get().failures())
        .extracting(GateAnswer.Failure::proxy)
        .containsExactly("a/1", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      contains | "port": 80  | true  | 'state': 'failed', 'live': {'port': 80}
      contains | sign-in     | false | 'state': 'failed', 'live': {'port': 80}, 'intended': {'f': 'sign-in'}
      absent   | sign-in     | false | 'state': 'failed', 'live': {'f': ['sign-in']}
      absent   | sign-in     | true  | 'state': 'rejected', 'live': {'f': 'sign-in'}, 'intended': {'f': 'x'}
      intended | true        | false | 'state': 'failed', 'live': {'f': 1}, 'intended': {'f': 2}, 'version': '1', 'intendedVersion': '2'
      intended | true        | true  | 'state': 'failed', 'live': {'f': 1}, 'intended': {'f': 1}, 'version': '1', 'intendedVersion': '2'
      version  | 2           | true  | 'state': 'rejected', 'intended': {'f': 1}, 'version': '1', 'intendedVersion': '2'
      version  | 1           | false | 'state': 'rejected', 'intended': {'f': 1}, 'version': '1', 'intendedVersion': '2'
      version  | 2           | true  | 'state': 'rejected', 'since': '2026-01-01T00:00:01Z'
      version  | 2           | false | 'state': 'rejected', 'since': '2025-12-31T23:59:59Z'
      digest   | AB          | true  | 'state': 'failed', 'live': {'f': 1}, 'digest': 'ab'
      digest   | AB          | false | 'state': 'failed', 'live': {'f': 1}, 'digest': 'cd'
      """)
  void blamesOnlyTheAwaitedContents(
      String parameter, String value, boolean blamed, String resource) {
    Wanted wanted =
        switch (parameter) {
          case "contains" -> Wanted.contains(value);
          case "absent" -> Wanted.absent(value);
          case "version" -> Wanted.version(value);
          case "digest" -> Wanted.digest(value);
          default -> Wanted.intended();
        };
    var blame =
        new Blame(
            Gate.effective(WEB, wanted, Proxies.all()), Instant.parse("2026-01-01T00:00:00Z"));

    assertThat(blame.fallsOnAwaited(JsonObject.parse("{" + resource.replace('\'', '"') + "}")))
        .isEqualTo(blamed);
  }

  @Test
  void timesOutThoughTheServerHangs() throws Exception {
    var outcome = awaitVersion2(Proxies.all(), Duration.ofSeconds(1));

    assertThat(outcome.get().kind()).isEqualTo(Outcome.Kind.TIMED_OUT);
    assertThat(outcome.get().reason()).endsWith("has not answered.");
  }

  @Test
  void cancellingReleasesTheHeldRequest() throws Exception {
    var outcome = awaitVersion2(Proxies.all(), LONG);
    var held = server.next();

    outcome.cancel(false);

    assertThat(held.clientLeft()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void asksTheOtherGatesWithARotatedToken(String encoding, @TempDir Path directory)
      throws Exception {
    Path file = Files.writeString(directory.resolve("token"), "old");
    AfterackClient client = server.client().tokenFile(file).build();
    Files.writeString(file, "\uFEFFnew\r\n", Charset.forName(encoding));

    var answer = client.ask(Gate.certificate("shop", BigInteger.valueOf(255), Proxies.id("a")));

    assertThat(server.next().answer(200, gate("fail", "a")).head())
        .contains("/gates/certificate?proxy=a&secret=shop&serial=ff&", "Bearer new\n");
    assertThat(answer.get().failures())
        .containsExactly(new GateAnswer.Failure("a", GateAnswer.Status.FAIL, "broken"));
  }

  @Test
  void neverShowsTheToken() throws Exception {
    AfterackClient client = server.client().token("s3cret").build();
    var echoed = client.await(Gate.traffic(Proxies.all()), LONG);
    server.next().answer(401, "{'detail': 'Bearer s3cret is wrong'}");
    var garbled = client.ask(Gate.readiness("a"));
    server.next().send("s3cret\r\n\r\n").hangUp();
    var malformed = server.client().token("s3cret\nmore").build().ask(Gate.readiness("a"));

    for (CompletableFuture<?> failed : List.of(echoed, garbled, malformed)) {
      Throwable thrown = catchThrowable(failed::get);
      assertThat(thrown).hasCauseInstanceOf(AfterackException.class);
      assertThat(Throwables.getStackTraceAsString(thrown)).doesNotContain("s3cret");
    }
    assertThat(client.toString()).doesNotContain("s3cret");
    assertThatThrownBy(() -> AfterackClient.builder(URI.create("http://u:s3cret@localhost")))
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void takesNoOtherServersPageForAPass() throws Exception {
    var outcome = awaitVersion2(Proxies.all(), LONG);
    server.next().answer(200, "<html>Please sign in</html>");

    assertThatThrownBy(outcome::get).hasMessageContaining("not an answer of Afterack");
  }

  @Test
  void knowsEveryTypeUrlThatJavaControlPlaneServes() {
    assertThat(Resources.V3.TYPE_URLS.stream().map(url -> ResourceId.ofTypeUrl(url, "x").type()))
        .containsExactlyInAnyOrder("listener", "route", "cluster", "endpoints", "secret");
    assertThatThrownBy(() -> ResourceId.ofTypeUrl("listener", "x"))
        .hasMessageStartingWith("typeUrl: listener (expected:");
  }

  private CompletableFuture<Outcome> awaitVersion2(Proxies proxies, Duration timeout) {
    return server.client().build().awaitEffective(WEB, Wanted.version("2"), proxies, timeout);
  }

  private static String gate(String status, String... failing) {
    return "{'status': '%s', 'reason': 'why', 'passed': 0, 'total': 4, 'passesAt': null, 'failures': [%s]}"
        .formatted(
            status,
            Stream.of(failing)
                .map(proxy -> "{'proxy': '" + proxy + "', 'status': 'fail', 'reason': 'broken'}")
                .collect(joining(", ")));
  }
}
