package dev.afterack.alerts.receivers;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One receiver, as the config describes it. No {@code toString} shows a secret. Constructors and
 * {@link #check} throw {@link IllegalArgumentException} as {@code key: fault (expected: ...)}.
 */
public sealed interface ReceiverSettings {
  String name();

  HttpSettings http();

  /** Its key in the config, such as {@code slack}. */
  String kind();

  /** Reads its files and checks their values, as each delivery does. Sends nothing; may block. */
  void check();

  /** Any HTTP endpoint. With a {@code signingKey}, bodies are signed as Standard Webhooks. */
  record Webhook(String name, Secret url, @Nullable Secret signingKey, HttpSettings http)
      implements ReceiverSettings {
    @Override
    public String kind() {
      return "webhook";
    }

    @Override
    public void check() {
      Destination.read("url", url, http);
      if (signingKey != null) {
        Signer.read(signingKey);
      }
    }
  }

  /** A Slack incoming webhook. */
  record Slack(String name, Secret url, HttpSettings http) implements ReceiverSettings {
    @Override
    public String kind() {
      return "slack";
    }

    @Override
    public void check() {
      Destination.read("url", url, http);
    }
  }

  /** A PagerDuty Events API v2 integration. {@code url} is usually {@link #DEFAULT_URL}. */
  record PagerDuty(String name, Secret routingKey, Secret url, HttpSettings http)
      implements ReceiverSettings {
    public static final Secret DEFAULT_URL = Secret.of("https://events.pagerduty.com/v2/enqueue");

    @Override
    public String kind() {
      return "pagerduty";
    }

    @Override
    public void check() {
      Destination.read("url", url, http);
      routingKey.read("routingKey");
    }
  }

  /**
   * An Alertmanager cluster.
   *
   * @param urls each replica's address, with or without {@code /api/v2/alerts}
   * @param labels added to each alert
   * @param resend how often what fires is sent again; usually {@link #DEFAULT_RESEND}
   */
  record Alertmanager(
      String name,
      List<Secret> urls,
      Map<String, String> labels,
      Duration resend,
      HttpSettings http)
      implements ReceiverSettings {
    public static final Duration DEFAULT_RESEND = Duration.ofMinutes(1);

    public Alertmanager {
      if (urls.isEmpty()) {
        throw new SettingException("urls: none (expected: the address of each replica)");
      }
      if (resend.toSeconds() < 1) {
        throw new SettingException("resend: " + resend.toMillis() + "ms (expected: at least 1s)");
      }
      labels.keySet().forEach(AlertmanagerLabels::checkName);
      urls = List.copyOf(urls);
      labels = Map.copyOf(labels);
    }

    @Override
    public String kind() {
      return "alertmanager";
    }

    @Override
    public void check() {
      for (int i = 0; i < urls.size(); i++) {
        replica(i);
      }
    }

    Destination replica(int index) {
      return Destination.read(
          urls.size() == 1 ? "url" : "urls[" + index + "]", urls.get(index), http);
    }
  }
}
