package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.Notification;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** The bodies of Events API v2, within its limits and without the routing key. */
final class PagerDutyEvents {
  private static final int SUMMARY_BYTES = 1024;
  private static final int FIELD_BYTES = 255;
  private static final int SENTENCE_BYTES = 2000;
  private static final int LINK_LENGTH = 2000;

  /** With the limits above, an event stays far below 512 KB. */
  private static final int IN_FULL = 20;

  private PagerDutyEvents() {}

  static String key(String group, boolean error) {
    String id =
        group.matches("[!-~]{1,200}")
            ? group
            : UUID.nameUUIDFromBytes(group.getBytes(StandardCharsets.UTF_8)).toString();
    return "afterack/" + id + (error ? "/error" : "/warning");
  }

  static ObjectNode resolve(String key) {
    return Json.object().put("event_action", "resolve").put("dedup_key", key);
  }

  static ObjectNode trigger(String key, Notification notification) {
    List<Alert> firing = notification.firing();
    Alert worst = firing.get(0);
    ObjectNode event =
        Json.object()
            .put("event_action", "trigger")
            .put("dedup_key", key)
            .put("client", "Afterack");
    ObjectNode payload =
        event
            .putObject("payload")
            .put(
                "summary",
                Text.line(Wording.headline(notification) + ". " + worst.message(), SUMMARY_BYTES))
            .put(
                "source",
                worst.proxies().isEmpty()
                    ? "Afterack"
                    : Text.line(Wording.proxies(worst), FIELD_BYTES))
            .put("severity", severity(notification.severity()))
            .put("timestamp", Json.time(worst.startsAt()))
            .put(
                "component",
                Text.line(
                    worst.resource().equals(ResourceKey.PROXY)
                        ? "proxy"
                        : worst.resource().toString(),
                    FIELD_BYTES))
            .put("class", worst.code());
    ObjectNode details = payload.putObject("custom_details");
    for (int i = 0; i < Math.min(IN_FULL, firing.size()); i++) {
      // Numbered, because PagerDuty shows details by key.
      describe(
          firing.get(i),
          firing.size() == 1
              ? details
              : details.putObject(String.format(Locale.ROOT, "problem %02d", i + 1)));
    }
    if (firing.size() > IN_FULL) {
      details.put(
          "rest", Wording.problems(firing.size() - IN_FULL, "more ") + ": see the dashboard");
    }
    String link = notification.link();
    if (link != null && link.length() <= LINK_LENGTH) {
      event
          .put("client_url", link)
          .putArray("links")
          .addObject()
          .put("href", link)
          .put("text", "Open in Afterack");
    }
    return event;
  }

  private static void describe(Alert alert, ObjectNode details) {
    details
        .put("alert", Wording.title(alert))
        .put("effect", Text.line(alert.message(), SENTENCE_BYTES))
        .put("fix", Text.line(alert.fix(), SENTENCE_BYTES));
    if (!alert.proxies().isEmpty()) {
      details.put("proxies", Wording.proxies(alert));
    }
  }

  private static String severity(Severity severity) {
    return switch (severity) {
      case ERROR -> "error";
      case WARNING -> "warning";
      case INFO -> "info";
    };
  }
}
