package dev.afterack.collector.admin;

import static dev.afterack.model.ResourceType.EXTENSION;
import static dev.afterack.model.ResourceType.LISTENER;
import static dev.afterack.model.ResourceType.ROUTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.BlindSpot;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.model.evidence.PollFailure;
import dev.afterack.model.evidence.PollFailure.Cause;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.NetServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdminCollectorTest {
  private static final Duration NEVER = Duration.ofDays(10_000);
  private static final String ROUTE_UPDATES = "http.web.rds.routes.update_attempt";

  private final Vertx vertx = Vertx.vertx();
  private final FakeAdmin admin = new FakeAdmin(vertx);
  private final BlockingQueue<Feed<AdminEvidence>> feeds = new LinkedBlockingQueue<>();
  private AdminCollector collector = collector(NEVER, Limits.DEFAULT);
  private AdminWatch watch;

  @AfterEach
  void closeAll() {
    collector.close();
    vertx.close().await();
  }

  @Test
  void aQuietPollKeepsItsObjectsAndItsConnection() {
    watch = collector.watch(admin.address("/pods/edge"), feeds::add);
    AdminEvidence first = evidence(take());
    admin.requests.clear();

    AdminEvidence second = poll();

    assertThat(second.readAt()).isAfter(first.readAt());
    assertThat(second.dumps()).isSameAs(first.dumps());
    assertThat(second.stats()).isSameAs(first.stats());
    assertThat(second.process()).isSameAs(first.process());
    assertThat(admin.requests)
        .filteredOn(uri -> uri.contains("config_dump") || uri.contains("version_text"))
        .containsExactly("/pods/edge" + AdminPaths.IDENTITY);
    assertThat(admin.connections).hasSize(1);
  }

  @Test
  void anUpdateDuringThePollIsReadAgain() {
    poll();
    admin.updateRoutes();
    updateRoutesBeforeStats(Set.of(2));

    AdminEvidence evidence = poll();

    assertThat(routeVersion(evidence)).isEqualTo(3);
    assertThat(evidence.stats().value(ROUTE_UPDATES)).isEqualTo(3);
    assertThat(evidence.unsettled()).isEmpty();
  }

  @Test
  void whatKeepsMovingIsUnsettledAndReadAtTheNextPoll() {
    poll();
    admin.updateRoutes();
    updateRoutesBeforeStats(Set.of(2, 3));

    AdminEvidence churning = poll();
    assertThat(churning.unsettled()).containsExactly(ROUTE);
    assertThat(routeVersion(churning)).isEqualTo(3);

    AdminEvidence rested = poll();
    assertThat(rested.unsettled()).isEmpty();
    assertThat(routeVersion(rested)).isEqualTo(4);
  }

  @Test
  void failedReconnectsCauseNoDump() {
    poll();
    admin.stats.merge(ROUTE_UPDATES, 2L, Long::sum);
    admin.stats.put("http.web.rds.routes.update_failure", 2L);
    admin.requests.clear();

    assertThat(poll().stats().value(ROUTE_UPDATES)).isEqualTo(3);
    assertThat(admin.requests).doesNotContain(AdminPaths.section(Part.ROUTES));
  }

  @Test
  void aChangeSurvivesAFailedPoll() {
    AdminEvidence good = poll();
    admin.updateRoutes();
    answer("dynamic_route_configs", 503, "");

    Feed<AdminEvidence> failed = next();
    assertThat(failed.latest()).isSameAs(good);
    assertThat(failed.failure().cause()).isEqualTo(Cause.UNREACHABLE);

    admin.interceptor = request -> false;
    assertThat(routeVersion(poll())).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ready", "dynamic_route_configs", "bootstrap.node.id"})
  void aRestartInMidPollMixesNothing(String when) {
    poll();
    admin.updateRoutes();
    before(when, () -> admin.generation = 1);

    AdminEvidence evidence = poll();

    assertThat(evidence.process().startedAt()).isEqualTo(Instant.ofEpochSecond(1));
    assertThat(evidence.dumps().get(LISTENER).get(0).name()).isEqualTo("web1");
    assertThat(evidence.dumps().get(ROUTE).get(0).name()).isEqualTo("routes1");
  }

  @Test
  void severalEnvoysBehindOneAddressGiveNoEvidence() {
    before("/ready", admin::restart);
    assertFails(Cause.BAD_ANSWER, "balances between several");
  }

  @Test
  void aHangUpOnAnIdleConnectionIsNoFailure() {
    poll();
    AtomicBoolean once = new AtomicBoolean(true);
    admin.interceptor = request -> once.getAndSet(false) && request.connection().close() != null;

    assertThat(routeVersion(poll())).isEqualTo(1);
  }

  @Test
  void theSlowTimerFindsWhatNoSignalTellsOf() {
    collector = collector(Duration.ofMillis(50), Limits.DEFAULT);
    answer("dynamic_route_configs|config_dump$", 403, "");
    assertThat(poll().dumps()).doesNotContainKey(ROUTE);

    admin.interceptor = request -> false;
    feeds.clear();
    assertThat(Stream.generate(this::take).limit(12).map(AdminCollectorTest::evidence))
        .anyMatch(evidence -> evidence.dumps().containsKey(ROUTE));
  }

  @Test
  void forbiddenPagesAreGapsThatSayWhatToAllow() {
    answer("config_dump|certs|clusters", 403, "");

    AdminEvidence first = poll();

    assertThat(first.process().nodeId()).isEqualTo("edge");
    assertThat(first.dumps()).isEmpty();
    assertThat(first.hosts()).isNull();
    assertThat(first.tlsContexts()).isNull();
    assertThat(first.gaps())
        .extracting(BlindSpot::fix)
        .containsExactly(
            "Add {prefix: /config_dump} to admin.allow_paths in the bootstrap.",
            "Add {prefix: /clusters} to admin.allow_paths in the bootstrap.",
            "Add {prefix: /certs} to admin.allow_paths in the bootstrap.");
    admin.requests.clear();
    assertThat(poll().process()).isSameAs(first.process());
    assertThat(admin.requests).noneMatch(uri -> uri.contains("config_dump"));
  }

  @Test
  void aRefusedMaskIsNotTakenForAnEmptySection() {
    answer("mask=", 400, "unknown parameter");
    assertThat(routeVersion(poll())).isEqualTo(1);
  }

  @Test
  void anOldEnvoyThatIgnoresQueriesIsNotDumpedOnceForEachType() {
    admin.ignoresQueries = true;
    admin.minorVersion = 12;

    AdminEvidence evidence = poll();

    assertThat(routeVersion(evidence)).isEqualTo(1);
    assertThat(evidence.dumps()).doesNotContainKey(EXTENSION);
    assertThat(evidence.gaps()).extracting(BlindSpot::evidence).contains("extension configs");
    assertThat(admin.requests).doesNotContain(AdminPaths.section(Part.ROUTES));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          .; 200; <html>hunter2</html>; NOT_ENVOY; not a JSON object
          .; 200; {"hunter2": 1}; NOT_ENVOY; no "configs" field
          .; 200; {}; NOT_ENVOY; admin port
          .; 404; hunter2; NOT_ENVOY; answered 404
          .; 302; hunter2; NOT_ENVOY; redirect
          .; 401; hunter2; FORBIDDEN; allow_paths
          .; 502; hunter2; UNREACHABLE; answered 502
          .; 200; {"configs": [{"hunter2; BAD_ANSWER; cut short
          route_configs; 200; {"configs": [{"dynamic_route_configs": {"route_config": {"a": hunter2}}}]}; BAD_ANSWER; not valid JSON
          /stats; 200; hunter2; BAD_ANSWER; GET /stats
          """)
  void badAnswersAreFailuresThatQuoteNothing(
      String uri, int status, String body, Cause cause, String hint) {
    answer(uri, status, body);
    assertFails(cause, hint);
    assertThat(admin.requests).doesNotContain("/elsewhere");
  }

  @Test
  void aStoppedEnvoyRefuses() {
    poll();
    admin.stop();
    assertFails(Cause.REFUSED, "Nothing listens on 127.0.0.1:");
  }

  @Test
  void aMissingSocketFileRefuses(@TempDir Path directory) {
    collector.watch(AdminAddress.parse("unix:" + directory.resolve("gone")), feeds::add);
    assertThat(take().failure().cause()).isEqualTo(Cause.REFUSED);
  }

  @ParameterizedTest
  @CsvSource({"http, NOT_ENVOY", "https, UNREACHABLE"})
  void anotherProtocolIsNamed(String scheme, Cause cause) {
    NetServer server =
        vertx
            .createNetServer()
            .connectHandler(
                socket -> socket.handler(in -> socket.write("\033[2J hunter2 x\r\n\r\n")))
            .listen(0, "127.0.0.1")
            .await();
    collector.watch(AdminAddress.parse(scheme + "://127.0.0.1:" + server.actualPort()), feeds::add);

    PollFailure failure = take().failure();

    assertThat(failure.cause()).isEqualTo(cause);
    assertThat(failure.message()).doesNotContain("hunter2").containsPattern("HTTP|speak TLS");
  }

  @Test
  void aBodyThatBreaksOffIsBad() {
    admin.interceptor =
        request -> {
          request
              .response()
              .setChunked(true)
              .write("{")
              .onComplete(r -> request.connection().close());
          return true;
        };
    assertFails(Cause.BAD_ANSWER, "cut short");
  }

  @Test
  void theSizeLimitCountsUnzippedBytes() throws IOException {
    collector = collector(NEVER, new Limits(Duration.ofSeconds(60), 2 << 20, 1 << 30));
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(("{" + " ".repeat(8 << 20) + "}").getBytes(UTF_8));
    }
    admin.interceptor =
        request -> {
          request
              .response()
              .putHeader("Content-Encoding", "gzip")
              .end(Buffer.buffer(zipped.toByteArray()));
          return true;
        };
    assertFails(Cause.BAD_ANSWER, "larger than 2 MiB");
  }

  @Test
  void aTrickleTimesOut() {
    collector = collector(NEVER, new Limits(Duration.ofMillis(300), 1 << 20, 1 << 30));
    admin.interceptor = this::trickle;
    assertFails(Cause.TIMEOUT, "GET /config_dump within");
  }

  @Test
  void tricklingTargetsHoldUpNoOther() {
    collector = collector(NEVER, new Limits(Duration.ofHours(1), 1 << 20, 1 << 30));
    admin.interceptor = request -> request.path().startsWith("/slow") && trickle(request);
    for (int i = 0; i < 50; i++) {
      collector.watch(admin.address("/slow" + i), feeds::add);
    }

    assertThat(routeVersion(poll())).isEqualTo(1);
  }

  @Test
  void demandsDuringAPollShareOneLaterPoll() {
    poll();
    AtomicReference<Instant> demandedAt = new AtomicReference<>();
    before(
        "/ready",
        () -> {
          if (demandedAt.compareAndSet(null, Instant.now())) {
            IntStream.range(0, 100).forEach(i -> watch.pollSoon());
          }
        });

    assertThat(poll().readAt()).isBefore(demandedAt.get());
    assertThat(evidence(take()).readAt()).isAfter(demandedAt.get());
    admin.updateRoutes();
    assertThat(routeVersion(poll())).isEqualTo(2);
    assertThat(admin.requests).filteredOn("/ready"::equals).hasSize(4);
  }

  @Test
  void aListenerRunsOffTheEventLoopAndMayThrow() {
    AtomicBoolean onEventLoop = new AtomicBoolean();
    watch =
        collector.watch(
            admin.address(""),
            feed -> {
              onEventLoop.compareAndSet(false, Context.isOnEventLoopThread());
              feeds.add(feed);
              throw new IllegalStateException("expected by the test");
            });
    take();

    assertThat(routeVersion(poll())).isEqualTo(1);
    assertThat(onEventLoop).isFalse();
  }

  @Test
  void closingHangsUp() {
    AtomicBoolean hungUp = new AtomicBoolean();
    admin.interceptor = request -> request.connection().closeHandler(v -> hungUp.set(true)) == null;
    poll();

    collector.close();

    await().atMost(Duration.ofMinutes(1)).untilTrue(hungUp);
    assertThatThrownBy(() -> collector.watch(admin.address(""), feeds::add))
        .isInstanceOf(IllegalStateException.class);
  }

  private AdminCollector collector(Duration interval, Limits limits) {
    if (collector != null) {
      collector.close();
    }
    return new AdminCollector(vertx, new Contents(), interval, "", limits);
  }

  private boolean trickle(HttpServerRequest request) {
    HttpServerResponse response = request.response().setChunked(true);
    vertx.setPeriodic(50, timer -> response.write(" "));
    return true;
  }

  private void answer(String uriPattern, int status, String body) {
    admin.interceptor =
        request -> {
          boolean matches = Pattern.compile(uriPattern).matcher(request.uri()).find();
          if (matches) {
            request.response().setStatusCode(status).putHeader("Location", "/elsewhere").end(body);
          }
          return matches;
        };
  }

  private void before(String uriPart, Runnable action) {
    admin.interceptor =
        request -> {
          if (request.uri().contains(uriPart)) {
            action.run();
          }
          return false;
        };
  }

  /** Counts the reads of the signals from now on, starting at 1. */
  private void updateRoutesBeforeStats(Set<Integer> reads) {
    AtomicInteger count = new AtomicInteger();
    before(
        "usedonly&filter",
        () -> {
          if (reads.contains(count.incrementAndGet())) {
            admin.updateRoutes();
          }
        });
  }

  private void assertFails(Cause cause, String hint) {
    PollFailure failure = next().failure();
    assertThat(failure.message()).contains("127.0.0.1", hint).doesNotContain("hunter2");
    assertThat(failure.cause()).isEqualTo(cause);
  }

  private AdminEvidence poll() {
    return evidence(next());
  }

  private Feed<AdminEvidence> next() {
    if (watch == null) {
      watch = collector.watch(admin.address(""), feeds::add);
    } else {
      watch.pollSoon();
    }
    return take();
  }

  private Feed<AdminEvidence> take() {
    try {
      return requireNonNull(feeds.poll(1, TimeUnit.MINUTES), "no poll ended");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static AdminEvidence evidence(Feed<AdminEvidence> feed) {
    assertThat(feed.failure()).isNull();
    return feed.latest();
  }

  private static int routeVersion(AdminEvidence evidence) {
    return Integer.parseInt(evidence.dumps().get(ROUTE).get(0).version());
  }
}
