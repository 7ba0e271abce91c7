package dev.afterack.alerts.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.model.Severity;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookReceiverTest extends ReceiverFixture {
  private ReceiverSettings webhook(@Nullable Secret key) {
    return new ReceiverSettings.Webhook(
        "ops", service.url("/xds?team=edge"), key, HttpSettings.DEFAULTS);
  }

  @Test
  void theBodyIsAsDocumented() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("afterack.root", ".."), "docs/receivers.md"));
    send(webhook(null), firing());
    assertThat(service.last().json())
        .isEqualTo(new ObjectMapper().readTree(page.split("```json|```\n\n\\| Field", -1)[1]));
  }

  /** The expected values are from {@code openssl dgst -sha256 -mac HMAC}. */
  @Test
  void signsAsStandardWebhooksWithEachKey() throws GeneralSecurityException {
    Secret keys = Secret.of("whsec_" + "YWFh".repeat(8) + "\r\n\r\n" + "YmJi".repeat(8));
    Signer signer = Signer.read(keys);
    assertThat(signer.sign("n-1", 1_700_000_000, "{}".getBytes(StandardCharsets.UTF_8)))
        .isEqualTo(
            "v1,cvej0e+arNczpbB/dpMlTK5xYLuY6iI3RuFla6sdZXU="
                + " v1,7/w4LC/qZMMsZaBK9uAWg1Ohvxee7/2ZTV06IfHwcjk=");

    send(webhook(keys), firing());
    FakeService.Request request = service.last();
    assertThat(request.headers().get("webhook-id")).isEqualTo("n-1");
    assertThat(request.headers().get("webhook-timestamp"))
        .isEqualTo(Long.toString(NOW.getEpochSecond()));
    assertThat(request.headers().get("webhook-signature"))
        .isEqualTo(
            signer.sign(
                "n-1", NOW.getEpochSecond(), request.body().getBytes(StandardCharsets.UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({
    "204, DELIVERED",
    "400, RETRY",
    "401, RETRY",
    "404, RETRY",
    "413, REFUSED",
    "422, REFUSED",
    "500, RETRY"
  })
  void onlyAFaultOfTheMessageGivesItUp(int status, DeliveryResult.Kind kind) {
    service.answering(status, "");
    assertThat(send(webhook(null), firing()))
        .isEqualTo(new DeliveryResult(kind, "HTTP " + status, null));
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
