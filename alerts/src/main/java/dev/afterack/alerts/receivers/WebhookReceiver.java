package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Receiver;
import io.vertx.core.Future;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.util.concurrent.CompletionStage;

/** Posts each notification whole, as the JSON that docs/receivers.md describes. */
final class WebhookReceiver implements Receiver {
  private static final int VERSION = 1;

  private final ReceiverSettings.Webhook settings;
  private final Poster poster;
  private final Clock clock;

  WebhookReceiver(ReceiverSettings.Webhook settings, Poster poster, Clock clock) {
    this.settings = settings;
    this.poster = poster;
    this.clock = clock;
  }

  @Override
  public String name() {
    return settings.name();
  }

  @Override
  public CompletionStage<DeliveryResult> send(Notification notification) {
    return poster.attempt(() -> post(notification)).toCompletionStage();
  }

  private Future<DeliveryResult> post(Notification notification) throws GeneralSecurityException {
    byte[] body = Json.bytes(body(notification));
    long now = clock.instant().getEpochSecond();
    Destination to =
        Destination.read("url", settings.url(), settings.http())
            .header("webhook-id", notification.id())
            .header("webhook-timestamp", Long.toString(now));
    if (settings.signingKey() != null) {
      Signer signer = Signer.read(settings.signingKey());
      signer.secrets().forEach(to::hiding);
      to.header("webhook-signature", signer.sign(notification.id(), now, body));
    }
    // Not 400: that is also how endpoints answer a wrong key, or plain HTTP on a TLS port.
    return poster.post(to, body).map(answer -> answer.result(answer.status() == 422));
  }

  private static ObjectNode body(Notification notification) {
    ObjectNode body =
        Json.object()
            .put("version", VERSION)
            .put("id", notification.id())
            .put("status", notification.status().word())
            .put("reason", notification.reason().word())
            .put("severity", notification.severity().word())
            .put("summary", Wording.occasion(notification) + ": " + Wording.headline(notification))
            .put("receiver", notification.receiver())
            .put("group", notification.group())
            .put("at", Json.time(notification.at()))
            .put("link", notification.link());
    ArrayNode alerts = body.putArray("alerts");
    notification.alerts().forEach(alert -> alerts.add(alert(alert)));
    return body;
  }

  private static ObjectNode alert(Alert alert) {
    ObjectNode json =
        Json.object()
            .put("id", alert.id())
            .put("status", alert.status().word())
            .put("code", alert.code())
            .put("severity", alert.severity().word());
    json.putObject("resource")
        .put("type", alert.resource().type().word())
        .put("name", alert.resource().name());
    alert.labels().forEach(json.putObject("labels")::put);
    json.put("title", alert.title())
        .put("message", alert.message())
        .put("fix", alert.fix())
        .put("affected", alert.affected())
        .put("total", alert.total());
    alert.proxies().forEach(json.putArray("proxies")::add);
    return json.put("startsAt", Json.time(alert.startsAt()))
        .put("endsAt", alert.endsAt() == null ? null : Json.time(alert.endsAt()))
        .put("link", alert.link());
  }
}
