package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Receiver;
import io.vertx.core.Future;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;

/** Posts to a Slack incoming webhook. */
final class SlackReceiver implements Receiver {
  private static final Pattern BAD_MESSAGE =
      Pattern.compile("invalid_payload|invalid_blocks|no_text|too_long|too_many_attachments");

  /** How the Web API fails, with status 200, when its address is given in place of a webhook's. */
  private static final Pattern NOT_OK = Pattern.compile("\"ok\"\\s*:\\s*false");

  private final ReceiverSettings.Slack settings;
  private final Poster poster;

  SlackReceiver(ReceiverSettings.Slack settings, Poster poster) {
    this.settings = settings;
    this.poster = poster;
  }

  @Override
  public String name() {
    return settings.name();
  }

  @Override
  public CompletionStage<DeliveryResult> send(Notification notification) {
    return poster
        .attempt(
            () -> {
              Destination to = Destination.read("url", settings.url(), settings.http());
              // A message without its layout is better than none.
              return post(to, SlackMessage.withBlocks(notification))
                  .compose(
                      result ->
                          result.kind() == DeliveryResult.Kind.REFUSED
                              ? post(to, SlackMessage.plain(notification))
                              : Future.succeededFuture(result));
            })
        .toCompletionStage();
  }

  private Future<DeliveryResult> post(Destination to, ObjectNode message) {
    return poster
        .post(to, Json.bytes(message))
        .map(
            answer ->
                answer.status() == 200 && answer.says(NOT_OK)
                    ? DeliveryResult.retry(answer.toString())
                    : answer.apiResult(answer.status() == 400 && answer.says(BAD_MESSAGE)));
  }
}
