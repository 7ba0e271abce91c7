package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.server.json.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;

/** Writes answers. */
final class Replies {
  static final String JSON = "application/json";

  private Replies() {}

  static void json(HttpServerResponse response, int status, JsonNode body) {
    text(response, status, JSON, Json.compact(body) + "\n");
  }

  /** Problem details, as in RFC 9457. */
  static void problem(HttpServerResponse response, int status, String detail) {
    JsonNode body =
        Json.object()
            .put("type", "about:blank")
            .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
            .put("status", status)
            .put("detail", detail);
    text(response, status, "application/problem+json", Json.compact(body) + "\n");
  }

  static void text(HttpServerResponse response, int status, String contentType, String body) {
    if (!response.ended() && !response.closed()) {
      response
          .setStatusCode(status)
          .putHeader("Content-Type", contentType)
          .putHeader("Cache-Control", "no-store")
          .end(Buffer.buffer(body));
    }
  }
}
