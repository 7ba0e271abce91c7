package dev.afterack.alerts.receivers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Receiver;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Posts alerts to every replica of an Alertmanager, as Prometheus does. */
final class AlertmanagerReceiver implements Receiver {
  /** An alert outlives this many missed resends, so that a restart of Afterack resolves nothing. */
  private static final int RESENDS_TO_EXPIRY = 10;

  /** Longer than the usual {@code group_wait}, before which a route sends nothing. */
  private static final Duration TRIAL_LIFE = Duration.ofMinutes(2);

  /** It ignores an end that has not yet come on its own clock, which may be so far behind ours. */
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

  private static final int TEXT_BYTES = 4000;
  private static final Pattern JSON_ANSWER = Pattern.compile("^[\"{]");

  private final ReceiverSettings.Alertmanager settings;
  private final Poster poster;
  private final Clock clock;

  /** By id, as last delivered. Severity is a label, so a change of it must end the former alert. */
  private final Map<String, Alert> delivered = new ConcurrentHashMap<>();

  AlertmanagerReceiver(ReceiverSettings.Alertmanager settings, Poster poster, Clock clock) {
    this.settings = settings;
    this.poster = poster;
    this.clock = clock;
  }

  @Override
  public String name() {
    return settings.name();
  }

  @Override
  public Duration refreshEvery() {
    return settings.resend();
  }

  @Override
  public CompletionStage<DeliveryResult> send(Notification notification) {
    return poster.attempt(() -> postToAll(notification)).toCompletionStage();
  }

  private Future<DeliveryResult> postToAll(Notification notification) {
    byte[] body = Json.bytes(body(notification));
    List<Future<DeliveryResult>> replicas =
        IntStream.range(0, settings.urls().size())
            .mapToObj(index -> poster.attempt(() -> post(index, body)))
            .toList();
    return Future.all(replicas)
        .map(
            unused -> {
              DeliveryResult result = combine(replicas.stream().map(Future::result).toList());
              if (result.kind() == DeliveryResult.Kind.DELIVERED) {
                remember(notification);
              }
              return result;
            });
  }

  private Future<DeliveryResult> post(int replica, byte[] body) {
    // The API refuses in JSON. A 400 in plain text comes from something in front of it.
    return poster
        .post(settings.replica(replica).endingIn("/api/v2/alerts"), body)
        .map(
            answer ->
                answer.apiResult(
                    (answer.status() == 400 || answer.status() == 422)
                        && answer.says(JSON_ANSWER)));
  }

  private static DeliveryResult combine(List<DeliveryResult> results) {
    if (results.size() == 1) {
      return results.get(0);
    }
    String detail =
        IntStream.range(0, results.size())
            .mapToObj(i -> "replica " + (i + 1) + ": " + results.get(i).detail())
            .collect(Collectors.joining("; "));
    DeliveryResult best = Collections.min(results, Comparator.comparing(DeliveryResult::kind));
    return new DeliveryResult(best.kind(), detail, best.retryAfter());
  }

  private void remember(Notification notification) {
    if (notification.reason() == Notification.Reason.REFRESH) {
      delivered.clear();
    }
    notification.firing().forEach(alert -> delivered.put(alert.id(), alert));
    notification.resolved().forEach(alert -> delivered.remove(alert.id()));
  }

  private ArrayNode body(Notification notification) {
    // From the attempt, since the message may have waited for longer than an alert lives.
    Instant now = clock.instant();
    Instant expiry =
        now.plus(
            notification.reason() == Notification.Reason.TRIAL
                ? TRIAL_LIFE
                : settings.resend().multipliedBy(RESENDS_TO_EXPIRY));
    Instant past = now.minus(CLOCK_SKEW);
    ArrayNode body = Json.array();
    for (Alert alert : notification.alerts()) {
      Instant end = alert.endsAt();
      body.add(entry(alert, end == null ? expiry : Collections.min(List.of(end, past))));
      Alert former = delivered.get(alert.id());
      if (former != null && former.severity() != alert.severity()) {
        body.add(entry(former, past));
      }
    }
    return body;
  }

  private ObjectNode entry(Alert alert, Instant endsAt) {
    ObjectNode entry = Json.object();
    AlertmanagerLabels.of(alert, settings.labels()).forEach(entry.putObject("labels")::put);
    entry
        .putObject("annotations")
        .put("summary", Wording.title(alert))
        .put("description", Text.line(alert.message(), TEXT_BYTES))
        .put("fix", Text.line(alert.fix(), TEXT_BYTES))
        .put("affected", Integer.toString(alert.affected()))
        .put("total", Integer.toString(alert.total()))
        .put("proxies", Wording.proxies(alert));
    // It refuses an alert that ends before it starts.
    entry
        .put("startsAt", Json.time(alert.startsAt().isAfter(endsAt) ? endsAt : alert.startsAt()))
        .put("endsAt", Json.time(endsAt));
    return alert.link() == null ? entry : entry.put("generatorURL", alert.link());
  }
}
