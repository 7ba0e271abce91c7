package dev.afterack.alerts.receivers;

import dev.afterack.alerts.Alert;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An alert's labels, which are its identity in Alertmanager: nothing that moves is among them. */
final class AlertmanagerLabels {
  private static final List<String> OWN =
      List.of("alertname", "alert_id", "code", "resource", "resource_type", "severity");
  private static final Pattern NAME = Pattern.compile("(?!__)[a-zA-Z_][a-zA-Z0-9_]*");
  private static final int VALUE_BYTES = 1024;

  private AlertmanagerLabels() {}

  static void checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new SettingException(
          "labels: "
              + name
              + " (expected: letters, digits and _, not starting with a digit or __)");
    }
    if (OWN.contains(name)) {
      throw new SettingException(
          "labels: " + name + " (expected: none of " + String.join(", ", OWN) + ")");
    }
  }

  static Map<String, String> of(Alert alert, Map<String, String> configured) {
    Map<String, String> labels = new TreeMap<>(configured);
    labels.put(
        "alertname",
        "Afterack"
            + Stream.of(alert.code().split("-"))
                .map(Wording::capitalized)
                .collect(Collectors.joining()));
    // Keeps apart two alerts whose names differ only in what is cut or replaced below.
    labels.put("alert_id", alert.id());
    labels.put("code", alert.code());
    labels.put("resource", alert.resource().name());
    labels.put("resource_type", alert.resource().type().word());
    labels.put("severity", alert.severity().word());
    alert
        .labels()
        .forEach(
            (key, value) -> {
              String name = key.replaceAll("[^a-zA-Z0-9_]", "_");
              while (labels.containsKey(name) || !NAME.matcher(name).matches()) {
                name = "proxy_" + name;
              }
              labels.put(name, value);
            });
    labels.values().removeIf(String::isEmpty);
    labels.replaceAll((name, value) -> Text.line(value, VALUE_BYTES));
    return labels;
  }
}
