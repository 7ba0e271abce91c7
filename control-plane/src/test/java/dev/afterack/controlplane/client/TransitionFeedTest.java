package dev.afterack.controlplane.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TransitionFeedTest {
  private static final String READY = "retry: 1000\nevent: ready\nid: 4\ndata: {}\n\n";

  private final List<String> heard = new CopyOnWriteArrayList<>();
  private final TransitionListener recorder =
      new TransitionListener() {
        @Override
        public void onTransition(Transition transition) {
          heard.add("transition " + transition.id());
        }

        @Override
        public void onPosition(String position) {
          heard.add("at " + position);
        }

        @Override
        public void onGap(String reason) {
          heard.add("gap " + reason);
        }

        @Override
        public void onDisconnected(AfterackException cause) {
          heard.add("disconnected");
        }
      };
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
  void sendsFiltersAndReadsWhatANewerServerSends() throws Exception {
    var first = new CompletableFuture<Transition>();
    Transitions which =
        Transitions.all().onProxy("a b+c").ofResource(ResourceId.cluster("out|80")).after("3\n");
    try (var unused =
        server.client().token(" s3cret\n").build().subscribe(which, first::complete)) {
      var exchange = server.next().stream().send(READY + ": beat\n\nevent: novel\ndata: ?\n\n");
      exchange.send(
          "id:5\r\ndata:{'id': 5, 'at': '2026-01-02T03:04:05.006Z', 'proxy': 'édge', 'kind': 'novel',\r\n");
      exchange.send(
          "data: 'resource': {'type': 'novel', 'name': 'x'}, 'to': 'up', 'from': null, 'message': 'm', 'more': [{}]}\r\n\r\n");

      assertThat(exchange.head())
          .startsWith(
              "GET /ops/afterack/api/v1/events?proxy=a%20b%2Bc&resource=cluster%2Fout%7C80 ")
          .contains("Authorization: Bearer s3cret\n", "Last-Event-ID: 3\n");
      assertThat(first.get())
          .isEqualTo(
              new Transition(
                  5,
                  Instant.parse("2026-01-02T03:04:05.006Z"),
                  "édge",
                  Transition.Kind.OTHER,
                  new ResourceId("novel", "x"),
                  null,
                  null,
                  "up",
                  "m",
                  null,
                  null));
    }
  }

  @Test
  void resumesAfterTheLastWholeEventThroughAnOutage() throws Exception {
    try (var feed = server.client().build().subscribe(Transitions.all(), recorder)) {
      server.next().stream().send(READY + event(5) + event(6).stripTrailing() + "\n").hangUp();
      server.next().answer(502, "<html>");
      server.next().answer(401, "{'detail': 'rotating'}");
      var resumed = server.next().stream().send(READY.replace('4', '5') + event(6) + "id: 9\n\n");

      await().until(() -> heard.contains("at 9"));
      assertThat(resumed.head()).contains("Last-Event-ID: 5\n");
      assertThat(heard)
          .containsExactly(
              "at 4", "transition 5", "at 5", "disconnected", "transition 6", "at 6", "at 9");
      assertThat(feed.position()).isEqualTo("9");
    }
  }

  @Test
  void replacesAConnectionThatFellSilentOrNeverSpoke() throws Exception {
    try (var feed =
        server
            .client()
            .silenceLimit(Duration.ofSeconds(1))
            .build()
            .subscribe(Transitions.all().after("4"), recorder)) {
      assertThat(server.next().clientLeft()).isTrue();
      var silent = server.next().stream().send(READY);
      feed.ready().get();
      assertThat(silent.clientLeft()).isTrue();
      assertThat(server.next().head()).contains("Last-Event-ID: 4\n");
    }
  }

  @Test
  void reportsGapsAndUnreadableEventsBeforeMovingPastThem() throws Exception {
    try (var unused = server.client().build().subscribe(Transitions.all().after("4"), recorder)) {
      server.next().stream()
          .send(READY + "event: gap\nid: 7\ndata: {'reason': 'expired'}\n\nid: 8\ndata: [\n\n");

      await().until(() -> heard.contains("at 8"));
      assertThat(heard)
          .containsExactly(
              "gap expired", "at 7", "gap Event 8 cannot be read: not a JSON object", "at 8");
    }
  }

  @Test
  void repeatsACallThatThrew() throws Exception {
    TransitionListener flaky =
        transition -> {
          heard.add("transition " + transition.id());
          if (heard.size() < 3) {
            Thread.currentThread().interrupt();
            throw new IOException("the database is down");
          }
        };
    try (var feed = server.client().build().subscribe(Transitions.all(), flaky)) {
      server.next().stream().send(READY + event(5) + event(6));

      await().until(() -> "6".equals(feed.position()));
      assertThat(heard)
          .containsExactly("transition 5", "transition 5", "transition 5", "transition 6");
    }
  }

  @Test
  void keepsItsPositionWhenClosedWhileTheListenerKeepsThrowing() throws Exception {
    TransitionListener broken =
        transition -> {
          heard.add("call");
          throw new AssertionError();
        };
    TransitionFeed feed = server.client().build().subscribe(Transitions.all(), broken);
    var exchange = server.next().stream().send(READY + event(5));
    await().until(() -> !heard.isEmpty());

    feed.close();

    assertThat(feed.position()).isEqualTo("4");
    assertThat(exchange.clientLeft()).isTrue();
  }

  @Test
  void stopsReadingWhileTheListenerIsBusy() throws Exception {
    int events = 1_000;
    var release = new CompletableFuture<Void>();
    var written = new AtomicLong();
    TransitionListener slow =
        transition -> {
          release.join();
          heard.add("call");
        };
    try (var feed = server.client().build().subscribe(Transitions.all(), slow)) {
      var exchange = server.next().stream().send(READY);
      var unused =
          CompletableFuture.runAsync(
              () -> {
                for (int id = 5; id < 5 + events; id++) {
                  try {
                    exchange.send(":" + "x".repeat(50_000) + "\n" + event(id));
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                  written.incrementAndGet();
                }
              });
      try {
        var before = new AtomicLong(-1);
        await()
            .pollInterval(Duration.ofMillis(500))
            .until(() -> written.get() > 0 && before.getAndSet(written.get()) == written.get());
        assertThat(written.get()).as("only the sockets' buffers fill").isLessThan(events / 2);
      } finally {
        release.complete(null);
      }
      await()
          .atMost(Duration.ofSeconds(50))
          .until(() -> String.valueOf(4 + events).equals(feed.position()));
      assertThat(heard).hasSize(events);
    }
  }

  @Test
  void endsIfItsFirstRequestIsRefused() throws Exception {
    try (var feed =
        server.client().build().subscribe(Transitions.all().withCode("typo"), recorder)) {
      server.next().answer(400, "{'detail': 'code: typo (expected: a code)'}");

      assertThatThrownBy(feed.ready()::get)
          .cause()
          .isInstanceOf(AfterackException.class)
          .hasMessageEndingWith("HTTP 400: code: typo (expected: a code)");
    }
  }

  private static String event(int id) {
    return "id: %1$d\ndata: {'id': %1$d, 'at': '2026-01-02T03:04:05Z', 'proxy': 'p', 'kind': 'sync'}\n\n"
        .formatted(id);
  }
}
