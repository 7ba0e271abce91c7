package dev.afterack.server.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.model.Word;
import dev.afterack.model.gates.GateAnswer;
import dev.afterack.model.gates.GateStatus;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A gate's answer as JSON, for the server that sends it and the command that reads it. */
public final class GateJson {
  private GateJson() {}

  public static JsonNode of(GateAnswer answer) {
    ObjectNode json =
        Json.object()
            .put("pass", answer.pass())
            .put("status", answer.status().word())
            .put("reason", answer.reason())
            .put("passed", answer.passed())
            .put("total", answer.total());
    json.set("failures", Json.array(answer.failures(), GateJson::failure));
    return json.put("evidenceAt", Json.time(answer.evidenceAt()))
        .put("passesAt", Json.time(answer.passesAt()));
  }

  private static JsonNode failure(GateAnswer.Failure failure) {
    return Json.object()
        .put("proxy", failure.proxy())
        .put("status", failure.status().word())
        .put("reason", failure.reason());
  }

  /** Empty unless it is a gate's answer: another service's {@code {"status": "pass"}} is not. */
  public static Optional<GateAnswer> read(JsonNode json) {
    if (!json.path("pass").isBoolean()
        || !json.path("passed").isInt()
        || !json.path("total").isInt()
        || !json.path("failures").isArray()) {
      return Optional.empty();
    }
    try {
      GateAnswer answer =
          new GateAnswer(
              status(json),
              json.path("reason").asText(),
              json.path("passed").asInt(),
              json.path("total").asInt(),
              json.path("failures").valueStream().map(GateJson::readFailure).toList(),
              time(json.path("evidenceAt")),
              time(json.path("passesAt")));
      return Optional.of(answer).filter(read -> read.pass() == json.path("pass").asBoolean());
    } catch (IllegalArgumentException | DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static GateAnswer.Failure readFailure(JsonNode json) {
    return new GateAnswer.Failure(
        json.path("proxy").asText(), status(json), json.path("reason").asText());
  }

  private static GateStatus status(JsonNode json) {
    return Word.parse(GateStatus.class, json.path("status").asText());
  }

  private static @Nullable Instant time(JsonNode json) {
    return json.isTextual() ? Instant.parse(json.asText()) : null;
  }
}
