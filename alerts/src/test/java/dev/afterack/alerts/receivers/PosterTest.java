package dev.afterack.alerts.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.DeliveryResult.Kind;
import dev.afterack.alerts.Receiver;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What all receivers share, seen through the webhook. */
class PosterTest extends ReceiverFixture {
  @TempDir Path directory;

  private DeliveryResult post(Secret url, HttpSettings http) {
    return send(new ReceiverSettings.Webhook("ops", url, null, http), firing());
  }

  private DeliveryResult post() {
    return post(service.url("/hook"), HttpSettings.DEFAULTS);
  }

  @Test
  void filesAreReadAgainWhenTheyRotate() throws IOException {
    Path url =
        Files.writeString(
            directory.resolve("url"), "\ufeffhttp://" + service.address() + "/first\r\n");
    Path token = Files.writeString(directory.resolve("token"), "one\n");
    var http =
        new HttpSettings(
            HttpSettings.DEFAULT_TIMEOUT,
            null,
            Secret.inFile(token),
            Map.of("X-Team", Secret.of("edge")),
            null);
    Receiver receiver =
        receivers.create(new ReceiverSettings.Webhook("ops", Secret.inFile(url), null, http));
    send(receiver, firing());

    Files.delete(token);
    assertThat(send(receiver, firing()))
        .isEqualTo(
            DeliveryResult.retry(
                "bearerToken: " + token + ": no such file (expected: a readable file)"));

    Files.writeString(url, "http://" + service.address() + "/second");
    Files.writeString(token, "\ufefftwo\r\n", StandardCharsets.UTF_16LE);
    send(receiver, firing());
    assertThat(service.requests)
        .extracting(
            r ->
                r.target()
                    + " "
                    + r.headers().get("Authorization")
                    + " "
                    + r.headers().get("X-Team"))
        .containsExactly("/first Bearer one edge", "/second Bearer two edge");
  }

  @Test
  void aLoginInTheUrlIsBasicAuthentication() {
    post(Secret.of("http://me:p%40ss+1@" + service.address()), HttpSettings.DEFAULTS);
    assertThat(service.last().target()).isEqualTo("/");
    assertThat(
            Base64.getDecoder()
                .decode(service.last().headers().get("Authorization").replace("Basic ", "")))
        .asString()
        .isEqualTo("me:p@ss+1");
  }

  @Test
  void aRedirectIsNotFollowed() {
    service.answering(
        (request, response) ->
            response.setStatusCode(303).putHeader("Location", "/elsewhere").end());
    assertThat(post())
        .isEqualTo(
            DeliveryResult.retry(
                "HTTP 303: a redirect, which is not followed (expected: the final URL)"));
    assertThat(service.requests).hasSize(1);
  }

  @Test
  void anAnswerThatNeverComesOrNeverEndsTimesOut() {
    var http = new HttpSettings(Duration.ofMillis(300), null, null, Map.of(), null);
    service.answering((request, response) -> {});
    assertThat(post(service.url("/"), http))
        .isEqualTo(DeliveryResult.retry("no answer within the timeout"));

    service.answering(
        (request, response) -> {
          response.setChunked(true);
          vertx.setPeriodic(50, unused -> response.write("."));
        });
    assertThat(post(service.url("/"), http))
        .isEqualTo(DeliveryResult.retry("no answer within the timeout"));
  }

  @Test
  void aLongAnswerIsNotReadToItsEnd() {
    var closed = new CompletableFuture<Boolean>();
    service.answering(
        (request, response) ->
            response
                .closeHandler(unused -> closed.complete(true))
                .setChunked(true)
                .write("y".repeat(2 * Poster.MAX_ANSWER_BYTES)));
    DeliveryResult result = post();
    assertThat(result.kind()).isEqualTo(Kind.DELIVERED);
    assertThat(result.detail()).hasSizeLessThan(320).endsWith("…");
    assertThat(closed).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void retryAfterIsSecondsOrADateAndHasALimit() {
    assertThat(waitAsked("120")).hasMinutes(2);
    assertThat(waitAsked("999999999999")).hasHours(1);
    assertThat(
            waitAsked(
                DateTimeFormatter.RFC_1123_DATE_TIME.format(
                    ZonedDateTime.now(ZoneOffset.UTC).plusDays(1))))
        .hasHours(1);
    assertThat(waitAsked("Thu, 1 Jan 1970 00:00:00 GMT")).isNull();
    assertThat(waitAsked("soon")).isNull();
  }

  private @Nullable Duration waitAsked(String header) {
    service.answering(
        (request, response) -> response.setStatusCode(503).putHeader("Retry-After", header).end());
    return post().retryAfter();
  }

  @Test
  void aProxyCarriesTheRequest() {
    var proxy = new FakeService(vertx);
    post(
        service.url("/hook"),
        new HttpSettings(
            HttpSettings.DEFAULT_TIMEOUT,
            null,
            null,
            Map.of(),
            Secret.of("me:pw@" + proxy.address())));
    assertThat(proxy.last().target()).isEqualTo("http://" + service.address() + "/hook");
    assertThat(proxy.last().headers().get("Proxy-Authorization")).isEqualTo("Basic bWU6cHc=");
    assertThat(service.requests).isEmpty();
  }

  @Test
  void aFailureIsToldByItsKind() {
    assertThat(
            Failures.describe(
                new IllegalStateException(new UnknownHostException("secret.example"))))
        .isEqualTo("its host name does not resolve");
    assertThat(Failures.describe(new IllegalArgumentException("/secret")))
        .isEqualTo("no HTTP answer (IllegalArgumentException)");
  }
}
