package dev.afterack.alerts.receivers;

import dev.afterack.alerts.Receiver;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.Map;

/**
 * Makes receivers from settings. They share this object's HTTP client, so keep one for all reloads.
 */
public final class Receivers implements AutoCloseable {
  private final Poster poster;
  private final Clock clock;

  public Receivers(Vertx vertx) {
    this(vertx, Clock.systemUTC(), System.getenv());
  }

  Receivers(Vertx vertx, Clock clock, Map<String, String> environment) {
    this.poster = new Poster(vertx, new ProxyChoice(environment));
    this.clock = clock;
  }

  /** Reads and sends nothing: see {@link ReceiverSettings#check}. Its stages never fail. */
  public Receiver create(ReceiverSettings settings) {
    if (settings instanceof ReceiverSettings.Webhook webhook) {
      return new WebhookReceiver(webhook, poster, clock);
    }
    if (settings instanceof ReceiverSettings.Slack slack) {
      return new SlackReceiver(slack, poster);
    }
    if (settings instanceof ReceiverSettings.PagerDuty pagerDuty) {
      return new PagerDutyReceiver(pagerDuty, poster);
    }
    return new AlertmanagerReceiver((ReceiverSettings.Alertmanager) settings, poster, clock);
  }

  @Override
  public void close() {
    poster.close();
  }
}
