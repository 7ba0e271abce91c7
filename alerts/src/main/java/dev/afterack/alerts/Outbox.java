package dev.afterack.alerts;

import dev.afterack.alerts.Notification.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The messages that wait for one receiver, in order. */
final class Outbox {
  /** Beyond this, messages are merged. What then remains is bounded by the number of alerts. */
  static final int LIMIT = 500;

  static final String UNHEARD_PREFIX = "unheard/";

  /** A group whose first message the receiver refused, and of which it has accepted none since. */
  record Unheard(String receiver, String group) {}

  private final String receiver;
  private final Changes changes;
  private final NavigableMap<Long, Notification> waiting = new TreeMap<>();
  private final Set<String> unheard = new HashSet<>();
  private long lastSequence;

  Outbox(String receiver, Changes changes) {
    this.receiver = receiver;
    this.changes = changes;
  }

  void restore(long sequence, Notification notification) {
    waiting.put(sequence, notification);
    lastSequence = Math.max(lastSequence, sequence);
  }

  void restore(Unheard group) {
    unheard.add(group.group());
  }

  void add(Notification notification) {
    boolean redundant =
        notification.reason() == Reason.REPEAT
            && waiting.values().stream()
                .anyMatch(earlier -> earlier.group().equals(notification.group()));
    if (!redundant) {
      // From the clock, so that it also follows what an unreadable store holds.
      lastSequence = Math.max(lastSequence + 1, notification.at().toEpochMilli() * 1000);
      put(lastSequence, notification);
    }
  }

  /** The oldest message, without the end of any alert of whose start the receiver never heard. */
  @Nullable Notification next() {
    while (!waiting.isEmpty()) {
      Notification first = waiting.firstEntry().getValue();
      if (!unheard.contains(first.group())) {
        return first;
      }
      if (first.status() == Alert.Status.FIRING) {
        return new Notification(
            first.id(),
            receiver,
            first.group(),
            Reason.NEW,
            first.firing(),
            first.at(),
            first.link());
      }
      settle(first, true);
    }
    return null;
  }

  /** Removes a message that was delivered, or else refused for good. */
  void settle(Notification notification, boolean delivered) {
    waiting.values().removeIf(each -> each.id().equals(notification.id()));
    changes.deleteEntry(notification.id());
    String group = notification.group();
    if (delivered && unheard.remove(group)) {
      changes.deleteState(UNHEARD_PREFIX + group);
    } else if (!delivered && notification.opensGroup() && unheard.add(group)) {
      changes.putState(UNHEARD_PREFIX + group, StoredJson.write(new Unheard(receiver, group)));
    }
  }

  /**
   * Brings it back within the limit, oldest groups first. The first message stays as it is, for it
   * may have arrived.
   *
   * @return how many groups were dropped, because they began and ended before anything was sent
   */
  int compact() {
    if (waiting.size() <= LIMIT) {
      return 0;
    }
    Map<String, NavigableMap<Long, Notification>> groups = new LinkedHashMap<>();
    waiting
        .tailMap(waiting.firstKey(), false)
        .forEach(
            (sequence, each) ->
                groups
                    .computeIfAbsent(each.group(), unused -> new TreeMap<>())
                    .put(sequence, each));
    groups.values().forEach(this::mergeFollowUps);
    int dropped = 0;
    for (NavigableMap<Long, Notification> group : groups.values()) {
      if (waiting.size() > LIMIT
          && group.firstEntry().getValue().opensGroup()
          && group.lastEntry().getValue().status() == Alert.Status.RESOLVED) {
        group.keySet().forEach(this::remove);
        dropped++;
      }
    }
    return dropped;
  }

  int size() {
    return waiting.size();
  }

  @Nullable Instant oldest() {
    return waiting.isEmpty() ? null : waiting.firstEntry().getValue().at();
  }

  void erase() {
    List.copyOf(waiting.keySet()).forEach(this::remove);
    unheard.forEach(group -> changes.deleteState(UNHEARD_PREFIX + group));
    unheard.clear();
  }

  /**
   * The result takes the earliest place: an alert that resolved there may have fired again since.
   */
  private void mergeFollowUps(NavigableMap<Long, Notification> group) {
    NavigableMap<Long, Notification> followUps =
        group.tailMap(group.firstKey(), !group.firstEntry().getValue().opensGroup());
    if (followUps.size() < 2) {
      return;
    }
    Notification last = followUps.lastEntry().getValue();
    List<Alert> alerts = new ArrayList<>(last.firing());
    followUps.values().forEach(each -> alerts.addAll(each.resolved()));
    boolean escalated =
        last.status() == Alert.Status.FIRING
            && followUps.values().stream().anyMatch(each -> each.reason() == Reason.ESCALATED);
    followUps.keySet().forEach(this::remove);
    put(
        followUps.firstKey(),
        new Notification(
            AlertKey.digest(List.of(last.id(), "merged")),
            receiver,
            last.group(),
            escalated ? Reason.ESCALATED : last.reason(),
            alerts,
            followUps.firstEntry().getValue().at(),
            last.link()));
  }

  private void put(long sequence, Notification notification) {
    waiting.put(sequence, notification);
    changes.putEntry(
        new AlertStore.OutboxEntry(
            notification.id(), sequence, receiver, StoredJson.write(notification)));
  }

  private void remove(long sequence) {
    Notification removed = waiting.remove(sequence);
    if (removed != null) {
      changes.deleteEntry(removed.id());
    }
  }
}
