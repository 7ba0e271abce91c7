package dev.afterack.alerts;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The engine from one start to the next stop: it joins the lifecycle, the store and the couriers.
 * One thread calls it, and tells it the time.
 */
final class EngineRun {
  /** To go on without the stored state pages again for what was sent, so it is not done at once. */
  static final Duration LOAD_PATIENCE = Duration.ofSeconds(15);

  /** A message that is sent before it is stored could be made anew after a crash. */
  static final Duration COMMIT_PATIENCE = Duration.ofSeconds(3);

  /** A receiver that a mistaken edit removed picks up where it was, if it returns in this time. */
  static final Duration REMOVED_RECEIVER_KEPT = Duration.ofDays(1);

  private final Changes changes = new Changes();
  private final Lifecycle lifecycle;
  private final StoreLink store;
  private final RandomGenerator random;
  private final Runnable wake;
  private Instant startedAt;
  private final Map<String, Courier> couriers = new HashMap<>();
  private final Map<String, Instant> removedAt = new HashMap<>();

  /** Those that a reload removed, which are still owed the end of what they heard fire. */
  private final Map<String, Receiver> removed = new HashMap<>();

  private AlertSettings settings;
  private Map<String, Receiver> receivers = Map.of();

  /** {@code wake} is run, on any thread, when {@link #deliver} has something to do. */
  EngineRun(
      AlertStore store,
      Executor storeThread,
      AlertSettings settings,
      RandomGenerator random,
      Runnable wake,
      Instant now) {
    this.lifecycle = new Lifecycle(changes, random);
    this.store = new StoreLink(store, storeThread, changes, this::restore, wake);
    this.settings = settings;
    this.random = random;
    this.wake = wake;
    this.startedAt = now;
  }

  void configure(AlertSettings newSettings, List<Receiver> newReceivers) {
    settings = newSettings;
    removed.putAll(receivers);
    receivers = new LinkedHashMap<>();
    for (Receiver receiver : newReceivers) {
      receivers.put(receiver.name(), receiver);
      removed.remove(receiver.name());
      removedAt.remove(receiver.name());
      courier(receiver.name()).endBackOff();
    }
  }

  void evaluate(FleetState fleet, Instant now) {
    store.advance(now);
    if (isReady(now)) {
      lifecycle
          .evaluate(fleet, settings, receivers.keySet(), removed.keySet(), store.silences(), now)
          .forEach(notification -> courier(notification.receiver()).add(notification));
      eraseRemovedReceivers(now);
    }
    deliver(now);
  }

  void deliver(Instant now) {
    collect(now);
    if (isReady(now)) {
      receivers.forEach(
          (name, receiver) ->
              courier(name)
                  .dispatch(
                      receiver,
                      notification -> isCleared(notification, now),
                      lifecycle.lane(name)::told,
                      DashboardLinks.problems(settings),
                      now));
      removed.forEach(
          (name, receiver) ->
              courier(name)
                  .dispatch(
                      receiver,
                      notification -> !notification.opensGroup() && isCleared(notification, now),
                      List::of,
                      null,
                      now));
    }
  }

  /** Starts no delivery, and returns whether those under way have ended and all is stored. */
  boolean windDown(Instant now) {
    collect(now);
    return couriers.values().stream().noneMatch(Courier::isSending) && store.isSettled();
  }

  /** The clock has stepped. Every wait that is under way keeps its length. */
  void shift(Duration step) {
    startedAt = startedAt.plus(step);
    removedAt.replaceAll((name, at) -> at.plus(step));
    couriers.values().forEach(courier -> courier.shift(step));
    lifecycle.shift(step);
    store.callAtOnce();
  }

  void rereadSilences() {
    store.rereadSilences();
  }

  List<CurrentAlert> alerts() {
    return lifecycle.current(receivers.keySet());
  }

  List<ReceiverStatus> receivers(Instant now) {
    return receivers.keySet().stream().map(name -> courier(name).status(now)).toList();
  }

  @Nullable String storeError() {
    return store.error();
  }

  private void collect(Instant now) {
    couriers.values().forEach(courier -> courier.collect(now));
    store.advance(now);
  }

  private boolean isReady(Instant now) {
    return store.isLoaded() || !now.isBefore(startedAt.plus(LOAD_PATIENCE));
  }

  private boolean isCleared(Notification notification, Instant now) {
    return !changes.holdsEntry(notification.id())
        || store.isFailing()
        || !now.isBefore(notification.at().plus(COMMIT_PATIENCE));
  }

  private Courier courier(String name) {
    return couriers.computeIfAbsent(name, unused -> new Courier(name, changes, random, wake));
  }

  private void restore(AlertStore.Contents contents) {
    for (AlertStore.OutboxEntry entry : contents.outbox()) {
      Notification notification = StoredJson.read(entry.id(), entry.body(), Notification.class);
      if (notification != null) {
        courier(entry.receiver()).outbox().restore(entry.sequence(), notification);
        // If the store was read late, older news now follows what was sent meanwhile.
        lifecycle.lane(entry.receiver()).tracks().forEach(Track::oweReminder);
      }
    }
    contents.states().forEach(this::restoreState);
  }

  private void restoreState(String key, String json) {
    if (key.startsWith(Lane.KEY_PREFIX)) {
      Track.Saved saved = StoredJson.read(key, json, Track.Saved.class);
      if (saved != null && saved.lane() != null && saved.alert() != null) {
        lifecycle.lane(saved.lane()).restore(saved);
        courier(saved.lane());
      }
    } else if (key.startsWith(Outbox.UNHEARD_PREFIX)) {
      Outbox.Unheard group = StoredJson.read(key, json, Outbox.Unheard.class);
      if (group != null) {
        courier(group.receiver()).outbox().restore(group);
      }
    }
  }

  private void eraseRemovedReceivers(Instant now) {
    for (String name : List.copyOf(couriers.keySet())) {
      if (removed.containsKey(name) && !lifecycle.lane(name).told().isEmpty()) {
        removedAt.remove(name);
      } else if (!receivers.containsKey(name)
          && !name.equals(Routing.OVERVIEW)
          && now.isAfter(
              removedAt.computeIfAbsent(name, unused -> now).plus(REMOVED_RECEIVER_KEPT))) {
        lifecycle.erase(name);
        courier(name).outbox().erase();
        couriers.remove(name);
        removed.remove(name);
        removedAt.remove(name);
      }
    }
  }
}
