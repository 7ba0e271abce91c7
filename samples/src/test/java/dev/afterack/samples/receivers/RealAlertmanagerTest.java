package dev.afterack.samples.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.alerts.Alert;
import dev.afterack.alerts.DeliveryResult;
import dev.afterack.alerts.DeliveryResult.Kind;
import dev.afterack.alerts.Notification;
import dev.afterack.alerts.Notification.Reason;
import dev.afterack.alerts.Receiver;
import dev.afterack.alerts.receivers.HttpSettings;
import dev.afterack.alerts.receivers.ReceiverSettings;
import dev.afterack.alerts.receivers.Secret;
import dev.afterack.model.Severity;
import dev.afterack.samples.RealParts;
import dev.afterack.samples.testbed.Alertmanager;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RealAlertmanagerTest extends Sending {
  @BeforeEach
  void needAlertmanager() {
    if (!Alertmanager.isInstalled()) {
      RealParts.absent("no prometheus-alertmanager on the PATH");
    }
  }

  @Test
  void oneAlertFiresChangesAndResolvesOnEveryReplica() {
    Alertmanager first = new Alertmanager(bed).start();
    Alertmanager second = new Alertmanager(bed);
    Receiver receiver = receiver(first.uri() + "/", second.uri() + "/api/v2/alerts");

    // The message is old, as after an outage.
    assertThat(send(receiver, Reason.NEW, shop(Severity.WARNING, 3, null)))
        .isEqualTo(DeliveryResult.delivered("replica 1: HTTP 200; replica 2: connection refused"));
    Alertmanager.Active fired = first.alerts().get(0);
    assertThat(fired.labels())
        .isEqualTo(
            Map.of(
                "alertname",
                "AfterackConfigRejected",
                "alert_id",
                "id-" + "shop".hashCode(),
                "code",
                "config-rejected",
                "resource",
                "shop",
                "resource_type",
                "cluster",
                "severity",
                "warning",
                "team",
                "edge"));
    assertThat(fired.annotations())
        .containsEntry("summary", "config-rejected: cluster \"shop\" on 3 of 120 proxies")
        .containsEntry("description", "The old version serves.")
        .containsEntry("fix", "Correct it.");
    assertThat(fired.startsAt()).isEqualTo(START);
    assertThat(fired.link()).isEqualTo("https://afterack.example/?code=config-rejected");

    second.start();
    send(receiver, Reason.REFRESH, shop(Severity.WARNING, 80, null));
    for (Alertmanager replica : List.of(first, second)) {
      assertThat(replica.alerts())
          .singleElement()
          .satisfies(
              alert -> {
                assertThat(alert.labels()).isEqualTo(fired.labels());
                assertThat(alert.annotations()).containsEntry("affected", "80");
                assertThat(alert.endsAt()).isAfter(fired.endsAt());
              });
    }

    send(receiver, Reason.ESCALATED, shop(Severity.ERROR, 80, null));
    assertThat(first.alerts())
        .extracting(alert -> alert.labels().get("severity"))
        .containsExactly("error");

    send(receiver, Reason.RESOLVED, shop(Severity.ERROR, 80, START.plusSeconds(1800)));
    assertThat(first.alerts()).isEmpty();
    assertThat(second.alerts()).isEmpty();

    first.stop();
    second.stop();
    assertThat(send(receiver, Reason.NEW, shop(Severity.ERROR, 1, null)).kind())
        .isEqualTo(Kind.RETRY);
  }

  @Test
  void aResolveIsHeededThoughItIsAheadOfAlertmanagersClock() {
    Alertmanager alertmanager = new Alertmanager(bed).start();
    Receiver receiver = receiver(alertmanager.uri().toString());
    send(receiver, Reason.NEW, shop(Severity.ERROR, 3, null));
    send(receiver, Reason.RESOLVED, shop(Severity.ERROR, 3, Instant.now().plusSeconds(20)));
    assertThat(alertmanager.alerts()).isEmpty();
  }

  @Test
  void anyNameAndLabelIsAccepted() {
    Alertmanager alertmanager = new Alertmanager(bed).start();
    Receiver receiver = receiver(alertmanager.uri().toString());
    Map<String, String> labels =
        Map.of(
            "app.kubernetes.io/name",
            "a",
            "1st",
            "b",
            "severity",
            "c",
            "team",
            "d",
            "__name__",
            "e",
            "区",
            "f",
            "empty",
            "");

    DeliveryResult result =
        send(
            receiver,
            Reason.NEW,
            alert("a\n" + (char) 0xd800, labels, Severity.ERROR, 1, null),
            alert("x".repeat(5000) + 1, Map.of(), Severity.ERROR, 1, null),
            alert("x".repeat(5000) + 2, Map.of(), Severity.ERROR, 1, null),
            alert("ended before it began", Map.of(), Severity.ERROR, 1, START.minusSeconds(5)));

    assertThat(result).isEqualTo(DeliveryResult.delivered("HTTP 200"));
    assertThat(alertmanager.alerts())
        .hasSize(3)
        .anySatisfy(
            alert ->
                assertThat(alert.labels())
                    .containsAllEntriesOf(
                        Map.of(
                            "app_kubernetes_io_name",
                            "a",
                            "proxy_1st",
                            "b",
                            "proxy_severity",
                            "c",
                            "severity",
                            "error",
                            "proxy_team",
                            "d",
                            "team",
                            "edge",
                            "_",
                            "f")));

    assertThat(send(receiver, Notification.trial("am", Instant.now(), null)).kind())
        .isEqualTo(Kind.DELIVERED);
    assertThat(alertmanager.alerts())
        .extracting(alert -> alert.labels().get("alertname"))
        .contains("AfterackTrial");
    assertThat(
            send(
                    receiver(alertmanager.uri() + "/mistyped"),
                    Reason.NEW,
                    shop(Severity.ERROR, 1, null))
                .kind())
        .isEqualTo(Kind.RETRY);
  }

  private static Alert shop(Severity severity, int affected, @Nullable Instant endsAt) {
    return alert("shop", Map.of(), severity, affected, endsAt);
  }

  private Receiver receiver(String... urls) {
    return receivers.create(
        new ReceiverSettings.Alertmanager(
            "am",
            Stream.of(urls).map(Secret::of).toList(),
            Map.of("team", "edge"),
            ReceiverSettings.Alertmanager.DEFAULT_RESEND,
            HttpSettings.DEFAULTS));
  }
}
