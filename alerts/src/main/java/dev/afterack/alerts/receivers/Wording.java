package dev.afterack.alerts.receivers;

import dev.afterack.alerts.Alert;
import dev.afterack.alerts.Notification;
import java.util.List;
import java.util.Locale;

/** The sentences that all receivers share. They are not escaped. */
final class Wording {
  private static final int NAME_BYTES = 120;
  private static final int TITLE_BYTES = 300;
  private static final int PROXIES_NAMED = 3;

  private Wording() {}

  /** The worst alert, and how many came with it. */
  static String headline(Notification notification) {
    List<Alert> firing = notification.firing();
    List<Alert> subject = firing.isEmpty() ? notification.resolved() : firing;
    return title(subject.get(0))
        + (subject.size() > 1 ? ", and " + problems(subject.size() - 1, "more ") : "");
  }

  /** Why this message comes, in a few words. */
  static String occasion(Notification notification) {
    if (notification.status() == Alert.Status.RESOLVED) {
      return "Resolved";
    }
    String severity = notification.severity().word();
    return switch (notification.reason()) {
      case NEW -> capitalized(severity);
      case DIGEST -> capitalized(severity) + ", found at start";
      case ESCALATED -> "Worse, now " + severity;
      case REPEAT, REFRESH -> "Still firing, " + severity;
      case RESOLVED ->
          notification.resolved().size()
              + " resolved, "
              + notification.firing().size()
              + " still firing";
      case TRIAL -> "Test";
    };
  }

  /** Long names and labels are cut, so that they cannot push a count out of a field. */
  static String title(Alert alert) {
    String name = alert.resource().name();
    return Text.line(
        alert.title().replace('"' + name + '"', '"' + Text.line(name, NAME_BYTES) + '"'),
        TITLE_BYTES);
  }

  /** Such as {@code edge-1, edge-2, edge-3 and 9 more}. */
  static String proxies(Alert alert) {
    List<String> named =
        alert.proxies().stream().limit(PROXIES_NAMED).map(id -> Text.line(id, NAME_BYTES)).toList();
    int others = alert.affected() - named.size();
    return String.join(", ", named)
        + (others > 0 && !named.isEmpty() ? " and " + others + " more" : "");
  }

  static String problems(int count, String adjective) {
    return count + " " + adjective + (count == 1 ? "problem" : "problems");
  }

  static String capitalized(String word) {
    return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
  }
}
