package dev.afterack.alerts.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.DeliveryResult.Kind;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Notification.Reason;
import dev.afterack.model.Severity;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlackReceiverTest extends ReceiverFixture {
  private final ReceiverSettings slack =
      new ReceiverSettings.Slack(
          "ops",
          service.answering(new FakeSlack()).url("/services/T0AB/B0CD/q7Zk2mXw9RtLp4Vn8YcD"),
          HttpSettings.DEFAULTS);

  @Test
  void saysWhatBrokeWhereWhatTrafficGetsAndTheFix() {
    assertThat(send(slack, firing()).kind()).isEqualTo(Kind.DELIVERED);

    assertThat(texts("plain_text"))
        .containsExactly(
            "🚨 Error",
            """
        secret-not-loaded: secret "shop" on 3 of 120 proxies (zone=a)

        The key of shop does not match, so new connections get the old certificate.

        Fix: Send the matching key.""",
            "On edge-1, edge-2, edge-3");
    assertThat(texts("mrkdwn"))
        .singleElement()
        .asString()
        .startsWith(
            "<https://afterack.example/?code=secret-not-loaded&amp;type=secret|Open in Afterack>");
    assertThat(service.last().json().path("text").asText())
        .startsWith("🚨 Error: secret-not-loaded: secret \"shop\" on 3 of 120 proxies");
  }

  @Test
  void aPartOfAGroupThatResolvesDoesNotLookLikeTheEnd() {
    Alert shop = alert("shop", Severity.ERROR);
    Alert cart = alert("cart", Severity.WARNING);
    send(slack, notification(Reason.RESOLVED, resolved(shop), cart));
    assertThat(texts("plain_text"))
        .containsExactly(
            "⚠️ 1 resolved, 1 still firing",
            "Resolved:\n• " + shop.title(),
            "Still firing:\n• " + cart.title());

    send(slack, notification(Reason.RESOLVED, resolved(cart)));
    assertThat(texts("plain_text")).containsExactly("✅ Resolved", "• " + cart.title());
    assertThat(texts("mrkdwn")).containsExactly("<" + DASHBOARD + "|Open the dashboard>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"<!channel>", "@here", "@channel", "<@U123>", "<!subteam^S1>", "<https://x|y>"})
  void aNamePingsNobodyAndLinksNowhere(String name) {
    send(slack, notification(Reason.NEW, filledWith(name, 1)));
    assertThat(service.last().body()).doesNotContain(name);
    assertThat(service.last().json().path("text").asText()).doesNotContain("<", "://");
    assertThat(texts("plain_text")).noneMatch(text -> text.contains("<"));
    assertThat(texts("mrkdwn"))
        .singleElement()
        .asString()
        .matches("<" + DASHBOARD + "\\|Open in Afterack> · error since <!date[^<]*>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "&", "<a>", "😀", "商", "@here ", "a.b"})
  void aHugeGroupOfHugeTextsFitsAtTheFirstTry(String piece) {
    Alert[] alerts =
        IntStream.range(0, 300)
            .mapToObj(i -> filledWith(piece.repeat(5000), i))
            .map(alert -> alert.id().endsWith("0") ? resolved(alert) : alert)
            .toArray(Alert[]::new);
    assertThat(send(slack, notification(Reason.REPEAT, alerts)).kind()).isEqualTo(Kind.DELIVERED);

    assertThat(service.requests).hasSize(1);
    assertThat(texts("plain_text"))
        .anyMatch(text -> text.endsWith("and 259 more"))
        .noneMatch(Pattern.compile("&(?!amp;|lt;|gt;)").asPredicate());
    assertThat(texts("plain_text").get(1)).contains("on 2000 of 2000 proxies");
  }

  @Test
  void aTrialWithoutALinkIsAccepted() {
    assertThat(send(slack, Notification.trial("ops", NOW, null)).kind()).isEqualTo(Kind.DELIVERED);
    assertThat(service.requests).hasSize(1);
    assertThat(texts("plain_text")).first().isEqualTo("ℹ️ Test");
  }

  @Test
  void refusedBlocksAreSentAgainAsText() {
    service.answering(
        (request, response) ->
            response
                .setStatusCode(request.json().has("blocks") ? 400 : 200)
                .end(request.json().has("blocks") ? "invalid_blocks" : "ok"));
    assertThat(send(slack, firing()).kind()).isEqualTo(Kind.DELIVERED);
    assertThat(service.last().json().path("text").asText())
        .contains("3 of 120", "old certificate", "Fix: Send the matching key.", DASHBOARD);
  }

  @Test
  void aRateLimitIsWaitedOut() {
    service.answering(
        (request, response) ->
            response.setStatusCode(429).putHeader("Retry-After", "30").end("rate_limited"));
    assertThat(send(slack, firing()))
        .isEqualTo(DeliveryResult.retryAfter("HTTP 429: rate_limited", Duration.ofSeconds(30)));
  }

  @ParameterizedTest
  @CsvSource({
    "400, invalid_payload, REFUSED",
    "400, user_not_found, RETRY",
    "403, action_prohibited, RETRY",
    "404, no_service, RETRY",
    "410, channel_is_archived, RETRY",
    "500, rollup_error, RETRY",
    "200, '{\"ok\":false}', RETRY"
  })
  void onlyAFaultOfTheMessageGivesItUp(int status, String body, Kind kind) {
    service.answering(status, body);
    assertThat(send(slack, firing()))
        .isEqualTo(new DeliveryResult(kind, "HTTP " + status + ": " + body, null));
  }

  @Test
  void aLoginPageIsNoDelivery() {
    service.answering(200, "<!DOCTYPE html><title>Sign in</title>");
    assertThat(send(slack, firing()).kind()).isEqualTo(Kind.RETRY);
  }

  private List<String> texts(String type) {
    return service
        .last()
        .json()
        .path("blocks")
        .valueStream()
        .flatMap(
            block ->
                Stream.concat(Stream.of(block.path("text")), block.path("elements").valueStream()))
        .filter(text -> text.path("type").asText().equals(type))
        .map(text -> text.path("text").asText())
        .toList();
  }
}
