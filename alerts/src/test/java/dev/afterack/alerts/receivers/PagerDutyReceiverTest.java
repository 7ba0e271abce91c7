package dev.afterack.alerts.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.DeliveryResult.Kind;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Notification.Reason;
import dev.afterack.model.Severity;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagerDutyReceiverTest extends ReceiverFixture {
  private final FakePagerDuty fake = new FakePagerDuty();
  private final Alert error = alert("shop", Severity.ERROR);
  private final Alert warning = alert("shop", Severity.WARNING);

  @BeforeEach
  void beFake() {
    service.answering(fake);
  }

  @Test
  void aGroupPagesOnceAndResolves() {
    deliver(notification(Reason.NEW, error));
    deliver(notification(Reason.NEW, error));
    deliver(notification(Reason.REPEAT, error));
    assertThat(fake.pages).containsExactly("error");
    JsonNode event = fake.open.get("afterack/g-1/error");
    assertThat(event.at("/payload/summary").asText())
        .isEqualTo(error.title() + ". " + error.message());
    assertThat(event.at("/payload/custom_details/fix").asText()).isEqualTo(error.fix());
    assertThat(event.at("/links/0/href").asText()).isEqualTo(DASHBOARD);

    deliver(notification(Reason.RESOLVED, resolved(error)));
    assertThat(fake.open).isEmpty();
  }

  @Test
  void aWarningThatBecomesAnErrorPagesAgainAndIsNeverClosedInBetween() {
    deliver(notification(Reason.NEW, warning));
    service.answering(
        (request, response) -> {
          if (request.json().has("payload")) {
            response.setStatusCode(500).end();
          } else {
            fake.accept(request, response);
          }
        });
    assertThat(
            send(pagerDuty(FakePagerDuty.ROUTING_KEY), notification(Reason.ESCALATED, error))
                .kind())
        .isEqualTo(Kind.RETRY);
    assertThat(fake.open).hasSize(1);

    service.answering(fake);
    deliver(notification(Reason.ESCALATED, error));
    assertThat(fake.pages).containsExactly("warning", "error");
    assertThat(fake.open).hasSize(1);

    deliver(notification(Reason.RESOLVED, resolved(warning)));
    assertThat(fake.open).isEmpty();
  }

  @Test
  void aSecondErrorInAGroupPagesAgain() {
    deliver(notification(Reason.NEW, error, alert("cart", Severity.WARNING)));
    deliver(notification(Reason.ESCALATED, error, alert("cart", Severity.ERROR)));
    assertThat(fake.pages).containsExactly("error", "error");
    assertThat(fake.open).hasSize(1);
  }

  @Test
  void aPartThatResolvesNeitherClosesNorPages() {
    Alert cart = alert("cart", Severity.WARNING);
    deliver(notification(Reason.NEW, error, cart));
    deliver(notification(Reason.RESOLVED, resolved(error), cart));
    assertThat(fake.open).hasSize(1);
    assertThat(fake.pages).hasSize(1);
  }

  @Test
  void aTrialLeavesNothingOpen() {
    deliver(Notification.trial("ops", NOW, null));
    assertThat(fake.pages).containsExactly("info");
    assertThat(fake.open).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "\"", "😀", "\u0001"})
  void aHugeGroupOfHugeTextsFits(String piece) {
    String text = piece.repeat(20_000);
    deliver(
        new Notification(
            "n",
            "ops",
            text,
            Reason.DIGEST,
            IntStream.range(0, 500).mapToObj(i -> filledWith(text, i)).toList(),
            NOW,
            DASHBOARD));
    JsonNode payload = service.last().json().path("payload");
    assertThat(payload.path("summary").asText())
        .contains("on 2000 of 2000 proxies", "and 499 more problems");
    assertThat(payload.at("/custom_details/rest").asText()).startsWith("480 more problems");
  }

  @Test
  void aWrongKeyKeepsTheMessageAndABadEventDoesNot() {
    assertThat(send(pagerDuty("mistyped"), firing()))
        .isEqualTo(DeliveryResult.retry("HTTP 400: Invalid routing key"));

    service.answering(
        400,
        "{\"status\":\"invalid event\",\"errors\":[\"Length of 'routing_key' is incorrect\"]}");
    assertThat(send(pagerDuty("mistyped"), firing()).kind()).isEqualTo(Kind.RETRY);

    service.answering(400, "{\"status\":\"invalid event\",\"errors\":[\"'summary' is missing\"]}");
    assertThat(send(pagerDuty("mistyped"), firing()).kind()).isEqualTo(Kind.REFUSED);
  }

  private void deliver(Notification notification) {
    DeliveryResult result = send(pagerDuty(FakePagerDuty.ROUTING_KEY), notification);
    assertThat(result.kind()).as(result.detail()).isEqualTo(Kind.DELIVERED);
  }

  private ReceiverSettings pagerDuty(String key) {
    return new ReceiverSettings.PagerDuty(
        "ops", Secret.of(key), service.url("/v2/enqueue"), HttpSettings.DEFAULTS);
  }
}
