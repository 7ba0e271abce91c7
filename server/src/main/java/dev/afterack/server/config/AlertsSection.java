package dev.afterack.server.config;

import dev.afterack.alerts.AlertMatcher;
import dev.afterack.alerts.AlertRoute;
import dev.afterack.alerts.AlertSettings;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.model.Selector;
import dev.afterack.model.Severity;
import dev.afterack.model.SeverityOverride;
import dev.afterack.model.Word;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The {@code alerts} section of the config file. */
final class AlertsSection {
  private static final String DURATION = "a duration such as 30s or 5m";
  private static final String SHARE = "a percentage above 0 and up to 100, such as 25%";
  private static final String DASHBOARD =
      "an http(s) URL without a user name, query or fragment, such as https://afterack.example.com";

  private AlertsSection() {}

  static AlertConfig read(ConfigNode alerts, Duration interval) {
    alerts.withKeys(
        "for",
        "resolveAfter",
        "repeat",
        "groupWait",
        "splitBy",
        "unknownShare",
        "dashboardUrl",
        "routes",
        "receivers");
    List<ReceiverSettings> receivers = ReceiversSection.read(alerts.get("receivers"));
    List<String> names = receivers.stream().map(ReceiverSettings::name).toList();
    Duration fireAfter = delay(alerts.get("for"), AlertSettings.DEFAULT_FOR);
    return new AlertConfig(
        new AlertSettings(
            fireAfter,
            delay(alerts.get("resolveAfter"), fireAfter),
            alerts
                .get("repeat")
                .optional(
                    DURATION + ", or 0 for never",
                    text -> Values.duration(text, Duration.ZERO, Duration.ofDays(30)))
                .orElse(AlertSettings.DEFAULT_REPEAT),
            delay(alerts.get("groupWait"), AlertSettings.defaultGroupWait(interval)),
            alerts.get("splitBy").items().stream()
                .map(item -> item.required("a label's name", AlertsSection::label))
                .distinct()
                .toList(),
            alerts
                .get("unknownShare")
                .optional(SHARE, AlertsSection::share)
                .orElse(AlertSettings.DEFAULT_UNKNOWN_SHARE),
            alerts.get("routes").items().stream().map(item -> route(item, names)).toList(),
            alerts
                .get("dashboardUrl")
                .optional(DASHBOARD, AlertsSection::dashboardUrl)
                .orElse(null)),
        receivers);
  }

  private static Duration delay(ConfigNode node, Duration fallback) {
    return node.optional(DURATION, text -> Values.duration(text, Duration.ZERO, Duration.ofDays(1)))
        .orElse(fallback);
  }

  private static AlertRoute route(ConfigNode item, List<String> names) {
    item.withKeys("severity", "code", "resource", "selector", "receivers", "continue");
    AlertMatcher match =
        new AlertMatcher(
            anyOf(
                item,
                "severity",
                "one of error, warning, info",
                text -> Word.parse(Severity.class, text)),
            anyOf(item, "code", "a finding code", AlertMatcher::checkCode),
            Overrides.narrowing(
                item,
                "resource",
                "TYPE/NAME, with * for any text",
                SeverityOverride::checkPattern,
                SeverityOverride.ANY_RESOURCE),
            item.entries().containsKey("selector")
                ? item.get("selector").required("LABEL=VALUE,...", Selector::parse)
                : null);
    ConfigNode receivers = item.get("receivers");
    if (receivers.isAbsent()) {
      throw receivers.wrong("names from alerts.receivers, or [] to notify nobody");
    }
    return new AlertRoute(
        match,
        receivers.items().stream().map(name -> receiver(name, names)).distinct().toList(),
        item.get("continue").optional("true or false", Values::flag).orElse(false));
  }

  /** A key without a value is refused: it would widen the route to everything. */
  private static <T> Set<T> anyOf(
      ConfigNode route, String key, String expected, Function<String, T> parser) {
    List<ConfigNode> items = route.get(key).items();
    if (items.isEmpty() && route.entries().containsKey(key)) {
      throw route.get(key).error("no value (expected: " + expected + ", or a list of them)");
    }
    return items.stream().map(item -> item.required(expected, parser)).collect(Collectors.toSet());
  }

  private static String receiver(ConfigNode item, List<String> names) {
    String name = item.required("a receiver's name", String::strip);
    if (names.contains(name)) {
      return name;
    }
    // What is not shaped like a name may be a receiver's URL, put in the wrong place.
    String shown = ReceiversSection.isName(name) ? item.shown() + " " : "";
    throw item.error(
        "unknown receiver "
            + shown
            + (names.isEmpty()
                ? "(expected: one from alerts.receivers, which is empty)"
                : Spelling.expected(name, names)));
  }

  private static String label(String text) {
    if (!text.strip().matches("[^\\s,=]+")) {
      throw new IllegalArgumentException(
          "(expected: a label's name, or a list such as [zone, app])");
    }
    return text.strip();
  }

  private static double share(String text) {
    String percentage = text.strip();
    double share =
        percentage.matches("\\d{1,3}(\\.\\d{1,6})?%")
            ? Double.parseDouble(percentage.replace("%", "")) / 100
            : 0;
    if (share <= 0 || share > 1) {
      throw new IllegalArgumentException("not a share");
    }
    return share;
  }

  private static String dashboardUrl(String text) {
    URI uri = URI.create(text.strip());
    if (uri.getRawAuthority() == null
        || !String.valueOf(uri.getScheme()).matches("(?i)https?")
        || text.matches("(?s).*[@?#].*")) {
      throw new IllegalArgumentException("not a dashboard's address");
    }
    return uri.toASCIIString();
  }
}
