package dev.afterack.server.config;

import dev.afterack.alerts.receivers.HttpSettings;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Secret;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The {@code alerts.receivers} list. Below a receiver's kind, no value is ever quoted. */
final class ReceiversSection {
  private static final List<String> KINDS =
      List.of("alertmanager", "slack", "pagerduty", "webhook");
  private static final List<String> HTTP_KEYS =
      List.of(
          "timeout", "caFile", "bearerToken", "bearerTokenFile", "headers", "proxy", "proxyFile");
  private static final String NAME =
      "up to 64 letters, digits, spaces, dots, dashes and underscores";

  private ReceiversSection() {}

  static List<ReceiverSettings> read(ConfigNode list) {
    Map<String, ReceiverSettings> byName = new LinkedHashMap<>();
    for (ConfigNode item : list.secret().items()) {
      ReceiverSettings receiver = one(item);
      if (byName.put(receiver.name(), receiver) != null) {
        throw item.get("name").error(receiver.name() + " is taken (expected: each name once)");
      }
    }
    return List.copyOf(byName.values());
  }

  static boolean isName(String text) {
    return text.matches("[\\p{L}\\p{N}_. -]{1,64}");
  }

  private static ReceiverSettings one(ConfigNode item) {
    item.withKeys(Stream.concat(Stream.of("name"), KINDS.stream()).toArray(String[]::new));
    String name = item.get("name").required(NAME, String::strip);
    if (!isName(name)) {
      throw item.get("name").wrong(NAME);
    }
    List<String> kinds = KINDS.stream().filter(item.entries()::containsKey).toList();
    if (kinds.size() != 1) {
      throw item.error(
          name
              + " has "
              + (kinds.isEmpty() ? "no kind" : String.join(" and ", kinds))
              + " (expected: exactly one of "
              + String.join(", ", KINDS)
              + ")");
    }
    ConfigNode section = item.get(kinds.get(0));
    try {
      ReceiverSettings receiver = ofKind(kinds.get(0), name, section);
      receiver.check();
      return receiver;
    } catch (BadInputException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw section.error(String.valueOf(e.getMessage()));
    }
  }

  private static ReceiverSettings ofKind(String kind, String name, ConfigNode section) {
    return switch (kind) {
      case "slack" -> {
        HttpSettings http = http(section);
        yield new ReceiverSettings.Slack(name, required(section, "url"), http);
      }
      case "webhook" -> {
        HttpSettings http = http(section, "signingKey", "signingKeyFile");
        yield new ReceiverSettings.Webhook(
            name,
            required(section, "url"),
            Secrets.reference(section, "signingKey").orElse(null),
            http);
      }
      case "pagerduty" -> {
        HttpSettings http = http(section, "routingKey", "routingKeyFile");
        yield new ReceiverSettings.PagerDuty(
            name,
            required(section, "routingKey"),
            Secrets.reference(section, "url").orElse(ReceiverSettings.PagerDuty.DEFAULT_URL),
            http);
      }
      default -> {
        HttpSettings http = http(section, "urls", "labels", "resend");
        yield new ReceiverSettings.Alertmanager(
            name,
            replicas(section),
            labels(section.get("labels")),
            section
                .get("resend")
                .shownIfWrong()
                .optional(
                    "a duration such as 1m",
                    text -> Values.duration(text, Duration.ofSeconds(1), Duration.ofHours(1)))
                .orElse(ReceiverSettings.Alertmanager.DEFAULT_RESEND),
            http);
      }
    };
  }

  private static List<Secret> replicas(ConfigNode section) {
    ConfigNode urls = section.get("urls");
    if (urls.isAbsent()) {
      return List.of(required(section, "url"));
    }
    if (Secrets.text(section, "url").isPresent()) {
      throw urls.error("given beside url or urlFile (expected: one of them)");
    }
    return urls.items().stream().map(item -> item.required("an http(s) URL", Secret::of)).toList();
  }

  /** Also refuses any key but those of every receiver and the ones given. */
  private static HttpSettings http(ConfigNode section, String... ownKeys) {
    section.withKeys(
        Stream.of(List.of("url", "urlFile"), List.of(ownKeys), HTTP_KEYS)
            .flatMap(List::stream)
            .toArray(String[]::new));
    Map<String, Secret> headers = new TreeMap<>();
    section
        .get("headers")
        .entries()
        .forEach((name, value) -> headers.put(name, header(section.get("headers"), value)));
    return new HttpSettings(
        section
            .get("timeout")
            .shownIfWrong()
            .optional(
                "a duration such as 10s",
                text -> Values.duration(text, Duration.ofMillis(1), HttpSettings.MAX_TIMEOUT))
            .orElse(HttpSettings.DEFAULT_TIMEOUT),
        section.get("caFile").path("a file of PEM certificates").orElse(null),
        Secrets.reference(section, "bearerToken").orElse(null),
        headers,
        Secrets.reference(section, "proxy").orElse(null));
  }

  private static Secret header(ConfigNode headers, ConfigNode value) {
    // Without the space after the colon, the value is part of the name, which an error would show.
    if (value.isAbsent()) {
      throw headers.error(
          "a header without a value (expected: NAME: VALUE, with a space after the colon)");
    }
    return value.isMapping()
        ? Secrets.reference(value.withKeys("value", "valueFile"), "value")
            .orElseThrow(() -> value.wrong("text, or {valueFile: FILE}"))
        : value.required("text, or {valueFile: FILE}", Secret::of);
  }

  private static Map<String, String> labels(ConfigNode mapping) {
    Map<String, String> values = new TreeMap<>();
    mapping
        .entries()
        .forEach((name, value) -> values.put(name, value.required("text", Function.identity())));
    return values;
  }

  private static Secret required(ConfigNode section, String key) {
    return Secrets.reference(section, key)
        .orElseThrow(
            () -> section.error("no " + key + " (expected: " + key + " or " + key + "File)"));
  }
}
