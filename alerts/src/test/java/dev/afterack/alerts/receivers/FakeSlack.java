package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.http.HttpServerResponse;
import java.util.function.BiConsumer;

/** An incoming webhook that refuses what breaks the limits of Slack's Block Kit reference. */
final class FakeSlack implements BiConsumer<FakeService.Request, HttpServerResponse> {
  @Override
  public void accept(FakeService.Request request, HttpServerResponse response) {
    JsonNode message = request.json();
    JsonNode blocks = message.path("blocks");
    if (!fits(message.path("text"), 4000)) {
      response.setStatusCode(400).end("invalid_payload");
    } else if (blocks.size() > 50 || !blocks.valueStream().allMatch(FakeSlack::isBlock)) {
      response.setStatusCode(400).end("invalid_blocks");
    } else {
      response.end("ok");
    }
  }

  private static boolean isBlock(JsonNode block) {
    JsonNode elements = block.path("elements");
    return switch (block.path("type").asText()) {
      case "header" ->
          isText(block.path("text"), 150) && block.at("/text/type").asText().equals("plain_text");
      case "section" -> isText(block.path("text"), 3000);
      case "context" ->
          !elements.isEmpty()
              && elements.size() <= 10
              && elements.valueStream().allMatch(text -> isText(text, 3000));
      case "divider" -> true;
      default -> false;
    };
  }

  private static boolean isText(JsonNode text, int limit) {
    return fits(text.path("text"), limit)
        && switch (text.path("type").asText()) {
          case "plain_text" -> !text.has("verbatim");
          case "mrkdwn" -> !text.has("emoji");
          default -> false;
        };
  }

  private static boolean fits(JsonNode text, int limit) {
    return !text.asText().isEmpty() && text.asText().length() <= limit;
  }
}
