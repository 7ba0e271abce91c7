package dev.afterack.samples.faults;

import static dev.afterack.samples.testbed.Resources.cluster;
import static dev.afterack.samples.testbed.Resources.endpoints;
import static dev.afterack.samples.testbed.Resources.routesTo;
import static dev.afterack.samples.testbed.Resources.secret;
import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.collector.admin.AdminCollector;
import dev.afterack.collector.admin.AdminWatch;
import dev.afterack.collector.content.Contents;
import dev.afterack.collector.targets.AdminAddress;
import dev.afterack.model.HealthModel;
import dev.afterack.model.Memory;
import dev.afterack.model.Outcome;
import dev.afterack.model.Policy;
import dev.afterack.model.evidence.AdminEvidence;
import dev.afterack.model.evidence.Evidence;
import dev.afterack.model.evidence.Feed;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.faults.FaultyFront.Fault;
import dev.afterack.samples.testbed.Certificate;
import dev.afterack.samples.testbed.Envoy;
import dev.afterack.samples.testbed.Protocol;
import dev.afterack.samples.testbed.TestBed;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Spoils each request of a poll of a real Envoy, in each way. The poll must fail, say what it
 * lacks, or give what a clean one gives.
 */
class SpoiltAnswersTest {
  private static final Policy POLICY = new Policy(Duration.ofMinutes(1), Duration.ZERO);

  private static final Map<String, Fault> FAULTS =
      Map.of(
          "a hang-up after half",
          (request, real) ->
              request
                  .response()
                  .setChunked(true)
                  .write(half(real.body()))
                  .onComplete(sent -> request.connection().close()),
          "half, passed on as whole",
          (request, real) -> request.response().end(half(real.body()).stripTrailing()),
          "nothing",
          says(200, ""),
          "an empty object",
          says(200, "{}\n"),
          "another program's JSON",
          says(200, "{\"status\": \"UP\"}\n"),
          "another program's text",
          says(200, "status: 200\n"),
          "a page",
          says(200, "<html>\n<p>Sign in: here</p>\n</html>\n"),
          "404",
          says(404, "not found\n"),
          "503",
          says(503, "no healthy upstream\n"));

  private TestBed bed;
  private Envoy envoy;
  private FaultyFront front;
  private AdminCollector collector;

  @BeforeEach
  void start() {
    RealParts.needEnvoy();
    bed = new TestBed(Protocol.STATE_OF_THE_WORLD);
    envoy = bed.envoy("edge");
    envoy
        .xds()
        .push(
            envoy.listener("web", "routes").withTls("cert"),
            secret("cert", Certificate.authority("test CA").issue("shop.test")),
            routesTo("routes", "app"),
            cluster("app"),
            endpoints("app", bed.freeAddress()));
    envoy.start();
    front = bed.own(new FaultyFront(envoy));
    Vertx vertx = Vertx.vertx();
    bed.own(() -> vertx.close().await());
    collector =
        bed.own(
            new AdminCollector(
                vertx, new Contents(), Duration.ofDays(10_000), HealthModel.statFilter()));
  }

  @AfterEach
  void stop() {
    if (bed != null) {
      bed.close();
    }
  }

  @Test
  void noSpoiltAnswerBecomesEvidence() throws Exception {
    List<Object> truth = factsOf(firstPoll().latest());
    List<String> requests = front.requests.stream().distinct().toList();
    assertThat(requests).hasSizeGreaterThan(12);

    SoftAssertions softly = new SoftAssertions();
    for (String spoilt : requests) {
      for (Map.Entry<String, Fault> fault : FAULTS.entrySet()) {
        front.spoil(spoilt::equals, fault.getValue());
        Feed<AdminEvidence> feed = firstPoll();
        String what = "%s for %.70s".formatted(fault.getKey(), spoilt);
        if (feed.failure() != null) {
          softly
              .assertThat(feed.failure().message())
              .as(what)
              .doesNotContain("could not be processed");
        } else if (feed.latest().gaps().isEmpty()) {
          softly.assertThat(factsOf(feed.latest()).equals(truth)).as(what).isTrue();
        } else {
          softly.assertThat(assess(feed).assessment().findings()).as(what).isEmpty();
        }
      }
    }
    softly.assertAll();
  }

  @Test
  void statsThatEndEarlyAtALinesEndAreReadAgain() throws Exception {
    BlockingQueue<Feed<AdminEvidence>> feeds = new LinkedBlockingQueue<>();
    AdminWatch watch = collector.watch(address(), feeds::add);
    List<Object> truth = factsOf(feeds.poll(1, TimeUnit.MINUTES).latest());
    AtomicBoolean cutting = new AtomicBoolean(true);
    front.spoil(
        uri -> {
          cutting.compareAndSet(uri.contains("mask=bootstrap"), false);
          return cutting.get() && uri.startsWith("/stats?usedonly&filter");
        },
        (request, real) ->
            request
                .response()
                .end(real.body().substring(0, real.body().indexOf("\nlistener_manager.") + 1)));

    watch.pollSoon();

    assertThat(factsOf(feeds.poll(1, TimeUnit.MINUTES).latest())).isEqualTo(truth);
  }

  @Test
  void anEnvoyWhoseClockIsHoursBehindIsNotHoursOld() throws Exception {
    Instant started = firstPoll().latest().process().startedAt();
    Duration lag = Duration.ofHours(5);
    front.spoil(
        uri -> true,
        (request, real) ->
            request
                .response()
                .setStatusCode(real.status())
                .putHeader(
                    "Date",
                    DateTimeFormatter.RFC_1123_DATE_TIME.format(
                        Instant.now().minus(lag).atOffset(ZoneOffset.UTC)))
                .end(real.body().replace(started.toString(), started.minus(lag).toString())));

    Feed<AdminEvidence> feed = firstPoll();

    assertThat(feed.latest().process().startedAt()).isEqualTo(started.minus(lag));
    assertThat(assess(feed).assessment().readiness().liveProcessStart())
        .isBetween(started.minusSeconds(60), started.plusSeconds(60));
  }

  private static Fault says(int status, String body) {
    return (request, real) -> request.response().setStatusCode(status).end(body);
  }

  private static String half(String body) {
    return body.substring(0, body.length() / 2);
  }

  private static List<Object> factsOf(AdminEvidence read) {
    return List.of(
        read.process(),
        read.state(),
        read.dumps(),
        read.hosts().keySet(),
        read.tlsContexts(),
        read.stats().texts(),
        Stream.of("listener_manager.", "sds.")
            .flatMap(scope -> read.stats().names(scope).stream())
            .filter(name -> read.stats().value(name) > 0)
            .toList());
  }

  private static Outcome assess(Feed<AdminEvidence> feed) {
    Evidence evidence = Evidence.live(feed, Feed.none());
    // As if first seen before this read, which then confirms every claim.
    Memory once =
        HealthModel.assess(Memory.EMPTY, evidence, POLICY, feed.latest().readAt().minusMillis(1))
            .memory();
    return HealthModel.assess(once, evidence, POLICY, Instant.now());
  }

  private AdminAddress address() {
    return AdminAddress.parse(front.address().toString());
  }

  private Feed<AdminEvidence> firstPoll() throws Exception {
    CompletableFuture<Feed<AdminEvidence>> feed = new CompletableFuture<>();
    try (AdminWatch unused = collector.watch(address(), feed::complete)) {
      return feed.get(1, TimeUnit.MINUTES);
    }
  }
}
