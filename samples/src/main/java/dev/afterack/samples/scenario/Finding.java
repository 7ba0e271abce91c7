package dev.afterack.samples.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A finding as the API gives it. Resources are written as {@code "secret cert"}. */
public record Finding(
    String proxy,
    String code,
    String severity,
    String subject,
    List<String> related,
    List<String> impact,
    String message,
    String fix,
    String since) {

  static Finding of(String proxy, JsonNode json) {
    return new Finding(
        proxy,
        json.path("code").asText(),
        json.path("severity").asText(),
        resource(json.path("resource")),
        json.path("related").valueStream().map(Finding::resource).toList(),
        json.path("impact").valueStream().map(Finding::resource).toList(),
        json.path("message").asText(),
        json.path("fix").asText(),
        json.path("since").asText());
  }

  /** Whether it is an error or a warning. */
  public boolean isAlarm() {
    return !severity.equals("info");
  }

  boolean isOnProxy() {
    return subject.startsWith("proxy ");
  }

  private static String resource(JsonNode json) {
    return json.path("type").asText() + " " + json.path("name").asText();
  }

  @Override
  public String toString() {
    return "%s %s on %s: %s (related %s, impact %s)"
        .formatted(severity, code, subject, message, related, impact);
  }
}
