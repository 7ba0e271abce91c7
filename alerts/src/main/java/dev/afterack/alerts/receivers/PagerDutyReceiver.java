package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Receiver;
import dev.afterack.model.Severity;
import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;

/**
 * Keeps one PagerDuty alert open for each group. A trigger for an open key pages nobody, so errors
 * and lesser groups have a key each: one that turns into an error pages under the other.
 */
final class PagerDutyReceiver implements Receiver {
  private static final Pattern BAD_EVENT = Pattern.compile("(?i)invalid event");
  private static final Pattern BAD_KEY = Pattern.compile("(?i)routing.key");

  private final ReceiverSettings.PagerDuty settings;
  private final Poster poster;

  PagerDutyReceiver(ReceiverSettings.PagerDuty settings, Poster poster) {
    this.settings = settings;
    this.poster = poster;
  }

  @Override
  public String name() {
    return settings.name();
  }

  @Override
  public CompletionStage<DeliveryResult> send(Notification notification) {
    return poster.attempt(() -> postInTurn(events(notification))).toCompletionStage();
  }

  private static List<ObjectNode> events(Notification notification) {
    boolean error = notification.severity() == Severity.ERROR;
    String key = PagerDutyEvents.key(notification.group(), error);
    String otherKey = PagerDutyEvents.key(notification.group(), !error);
    if (notification.status() == Alert.Status.RESOLVED) {
      return List.of(PagerDutyEvents.resolve(key), PagerDutyEvents.resolve(otherKey));
    }
    ObjectNode trigger = PagerDutyEvents.trigger(key, notification);
    return switch (notification.reason()) {
      case NEW, DIGEST -> List.of(trigger);
      // Another alert of the group may have opened this key already.
      case ESCALATED ->
          List.of(PagerDutyEvents.resolve(key), trigger, PagerDutyEvents.resolve(otherKey));
      // The new one opens first, so that there is no moment at which all looks well.
      case REPEAT, REFRESH -> List.of(trigger, PagerDutyEvents.resolve(otherKey));
      // A trigger would page with good news, if someone has closed the incident by hand.
      case RESOLVED -> List.of();
      case TRIAL -> List.of(trigger, PagerDutyEvents.resolve(key));
    };
  }

  private Future<DeliveryResult> postInTurn(List<ObjectNode> events) {
    String routingKey = settings.routingKey().read("routingKey");
    Destination to = Destination.read("url", settings.url(), settings.http()).hiding(routingKey);
    Future<DeliveryResult> last =
        Future.succeededFuture(
            DeliveryResult.delivered("nothing to send: the incident stays open"));
    for (ObjectNode event : events) {
      byte[] body = Json.bytes(event.put("routing_key", routingKey));
      last =
          last.compose(
              result ->
                  result.kind() == DeliveryResult.Kind.DELIVERED
                      ? poster.post(to, body).map(PagerDutyReceiver::judge)
                      : Future.succeededFuture(result));
    }
    return last;
  }

  private static DeliveryResult judge(Answer answer) {
    return answer.apiResult(
        answer.status() == 400 && answer.says(BAD_EVENT) && !answer.says(BAD_KEY));
  }
}
