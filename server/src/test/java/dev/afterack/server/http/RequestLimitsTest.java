package dev.afterack.server.http;

import static dev.afterack.server.Samples.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ticker;
import dev.afterack.server.Runtimes;
import dev.afterack.server.config.Auth;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestLimitsTest {
  private static final String BEARER = "Authorization: Bearer ";

  @Test
  void anAddressThatGuessesLearnsNothingMoreAndStillGetsReadiness() {
    try (FakeService service = new FakeService(Auth.bearer("sesame"))) {
      service.show(failing("shop-1"));
      for (int i = 0; i < TokenGuesses.MAX_GUESSES; i++) {
        // This route refuses nobody, but says more to the right token.
        service.get("/gates/readiness?proxy=shop-1", BEARER + i);
      }

      assertThat(service.get("/metrics", BEARER + "next").status()).isEqualTo(429);
      assertThat(service.get("/metrics", BEARER + "sesame").status()).isEqualTo(429);
      FakeService.Reply probe = service.get("/gates/readiness?proxy=shop-1", BEARER + "sesame");
      assertThat(probe.status()).isEqualTo(200);
      assertThat(probe.body()).contains("Send the token");
      assertThat(service.get("/-/ready").status()).isEqualTo(200);
    }
  }

  @Test
  void neitherAnOutdatedTokenNorGuessesShutOutTheCallersBesideThem() {
    try (FakeService service = new FakeService(Auth.bearer("sesame"))) {
      for (int i = 0; i < 2 * TokenGuesses.MAX_GUESSES; i++) {
        assertThat(service.get("/metrics", BEARER + "outdated").status()).isEqualTo(401);
      }
      assertThat(service.get("/metrics", BEARER + "sesame").status()).isEqualTo(200);

      for (int i = 0; i < TokenGuesses.MAX_GUESSES; i++) {
        service.get("/metrics", BEARER + i);
      }
      assertThat(service.get("/metrics", BEARER + "next").status()).isEqualTo(429);
      assertThat(service.get("/metrics", BEARER + "sesame").status()).isEqualTo(200);
    }
  }

  @Test
  void guessesStopOneAddressForAMinute() {
    AtomicLong nanos = new AtomicLong();
    TokenGuesses guesses =
        new TokenGuesses(
            new Ticker() {
              @Override
              public long read() {
                return nanos.get();
              }
            });
    IntStream.range(0, TokenGuesses.MAX_GUESSES).forEach(i -> guesses.wrong("a", "guess" + i));

    assertThat(guesses.admits("a", "ci")).isFalse();
    assertThat(guesses.admits("b", "ci")).isTrue();
    nanos.set(TokenGuesses.WINDOW.toNanos());
    assertThat(guesses.admits("a", "ci")).isTrue();
  }

  @Test
  void aFullQueueRefusesAtOnceAndThenTakesRequestsAgain() {
    Vertx vertx = Runtimes.vertx();
    try {
      Backlog backlog = new Backlog(vertx, "test", 1, 2);
      CountDownLatch open = new CountDownLatch(1);
      Future<Boolean> running = backlog.run(() -> open.await(1, TimeUnit.MINUTES));
      Future<Boolean> queued = backlog.run(() -> true);

      assertThat(backlog.run(() -> true).cause())
          .isInstanceOfSatisfying(
              HttpProblem.class, refusal -> assertThat(refusal.status()).isEqualTo(429));
      open.countDown();
      Future.all(running, queued).await();
      assertThat(backlog.run(() -> true).await()).isTrue();
    } finally {
      vertx.close().await();
    }
  }

  @Test
  void theOldestIdleConnectionMakesWayAndAHeldRequestDoesNot() throws IOException {
    Vertx vertx = Runtimes.vertx();
    IdleConnections idle = new IdleConnections(1);
    AtomicReference<Runnable> answer = new AtomicReference<>();
    Router router = Router.router(vertx);
    router.route().handler(idle::serve).handler(held -> answer.set(() -> held.end("late")));
    int port =
        vertx
            .createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
            .connectionHandler(idle::opened)
            .requestHandler(router)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    try (Socket held = connect(port, "GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")) {
      await().atMost(Duration.ofMinutes(1)).until(answer::get, Objects::nonNull);
      try (Socket silent = connect(port, "");
          Socket unused = connect(port, "GET / HT")) {
        assertThat(silent.getInputStream().read()).isNegative();
      }
      answer.get().run();
      assertThat(FakeService.read(held).body()).isEqualTo("late");
    } finally {
      vertx.close().await();
    }
  }

  private static Socket connect(int port, String sent) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));
    return socket;
  }
}
