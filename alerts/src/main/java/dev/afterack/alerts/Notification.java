package dev.afterack.alerts;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import dev.afterack.model.Word;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One message to one receiver, about one group: the alerts that started together. A group is one
 * page. It opens with {@code new} or {@code digest}, never gains alerts, and closes with the only
 * notification whose {@link #status} is resolved.
 *
 * @param id the same for each attempt at this message, also after a restart
 * @param group the same for each message about this group; the key of an incident
 * @param alerts the group's alerts that fire, worst first, then those that have just resolved
 * @param link the dashboard's page for it; null if the dashboard's address is not known
 */
public record Notification(
    String id,
    String receiver,
    String group,
    Reason reason,
    List<Alert> alerts,
    Instant at,
    @Nullable String link) {

  /** Why it is sent. */
  public enum Reason implements Word {
    /** The alerts have begun to fire. */
    NEW,
    /** The alerts were there when Afterack, or this receiver, first started. */
    DIGEST,
    /** The severity of one has risen. This should page again. */
    ESCALATED,
    /** They still fire, after the repeat interval or a silence. */
    REPEAT,
    /** Some or all have resolved. */
    RESOLVED,
    /**
     * Everything that fires, of all groups, for a receiver with a {@link Receiver#refreshEvery}.
     */
    REFRESH,
    /** A user is trying the receiver out. Nothing follows it. */
    TRIAL
  }

  public Notification {
    if (alerts.isEmpty()) {
      throw new IllegalArgumentException("alerts: none (expected: at least one)");
    }
    alerts = alerts.stream().sorted(Alert.WORST_FIRST).toList();
  }

  /** A message that shows what a real one looks like, and says that nothing is wrong. */
  public static Notification trial(String receiver, Instant now, @Nullable String link) {
    String id = UUID.randomUUID().toString();
    Alert alert =
        new Alert(
            "trial",
            "trial",
            ResourceKey.PROXY,
            Map.of(),
            Severity.INFO,
            "This is a trial message from Afterack. No traffic is affected.",
            "Nothing needs fixing.",
            0,
            0,
            List.of(),
            now,
            null,
            link);
    return new Notification(id, receiver, id, Reason.TRIAL, List.of(alert), now, link);
  }

  /** Whether it is the first of its group. */
  boolean opensGroup() {
    return reason == Reason.NEW || reason == Reason.DIGEST;
  }

  /** Firing while any of its alerts is. */
  public Alert.Status status() {
    return alerts.get(0).status();
  }

  /** The worst of those that fire, or of all if none does. */
  public Severity severity() {
    return alerts.get(0).severity();
  }

  public List<Alert> firing() {
    return alerts.stream().filter(alert -> alert.status() == Alert.Status.FIRING).toList();
  }

  public List<Alert> resolved() {
    return alerts.stream().filter(alert -> alert.status() == Alert.Status.RESOLVED).toList();
  }
}
