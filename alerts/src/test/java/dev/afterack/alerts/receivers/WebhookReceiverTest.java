package dev.afterack.alerts.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.model.Severity;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class WebhookReceiverTest extends ReceiverFixture {
  private ReceiverSettings webhook(@Nullable Secret key) {
    return new ReceiverSettings.Webhook(
        "ops", service.url("/xds?team=edge"), key, HttpSettings.DEFAULTS);
  }

  @Test
  void firesAndResolvesUnderOneGroup() {
    assertThat(send(webhook(null), firing())).isEqualTo(DeliveryResult.delivered("HTTP 200: ok"));
    send(
        webhook(null),
        notification(Notification.Reason.RESOLVED, resolved(alert("shop", Severity.ERROR))));

    assertThat(service.requests)
        .extracting(request -> request.json().path("status").asText())
        .containsExactly("firing", "resolved");
    assertThat(service.last().target()).isEqualTo("/xds?team=edge");
    assertThat(service.last().json().at("/alerts/0/endsAt").asText())
        .isEqualTo("2026-03-01T03:01:00Z");
    assertThat(service.last().headers().get("Content-Type")).isEqualTo("application/json");
    assertThat(service.last().headers().get("webhook-signature")).isNull();
  }
}
