package dev.afterack.alerts;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The alerts of one receiver, over the findings that are routed to it. Each receiver has its own,
 * so that a team hears of the start and end of a problem on its own proxies.
 */
final class Lane {
  static final String KEY_PREFIX = "alert/";

  private final String name;
  private final String keyPrefix;
  private final Changes changes;
  private final Map<AlertKey, Track> open = new LinkedHashMap<>();

  /** Kept for a while, to tell when one flaps. */
  private final Map<AlertKey, Track> resolved = new HashMap<>();

  private final Map<String, List<?>> storedVersions = new HashMap<>();
  private final Warmup warmup = new Warmup();

  Lane(String name, Changes changes) {
    this.name = name;
    this.keyPrefix = KEY_PREFIX + AlertKey.digest(List.of(name)) + "/";
    this.changes = changes;
  }

  void restore(Track.Saved saved) {
    Track stored = new Track(saved);
    Track running = open.get(stored.key());
    storedVersions.put(stored.alert().id(), stored.version());
    if (saved.alert().status() == Alert.Status.RESOLVED) {
      resolved.putIfAbsent(stored.key(), stored);
    } else if (running == null || running.groups().isEmpty()) {
      open.put(stored.key(), stored);
    } else if (saved.told() != null) {
      running.inherit(saved.told());
    }
  }

  List<Notification> step(
      Census census,
      Observer observer,
      AlertSettings settings,
      RandomGenerator random,
      Instant now) {
    warmup.update(census, settings, now);
    observe(census, observer, settings, now);
    Pager pager = new Pager(name, settings, random, now);
    if (warmup.isOver()) {
      pager.followUp(open.values(), !census.isJoining());
      if (!name.equals(Routing.OVERVIEW)) {
        pager.open(open.values(), warmup);
      }
    }
    for (Track track : List.copyOf(open.values())) {
      boolean owesNothing =
          track.groups().isEmpty() && (name.equals(Routing.OVERVIEW) || !track.needsPage());
      if (owesNothing
          && track.alert().endsAt() == null
          && pager.isQuiet(track)
          && !census.isJoining()) {
        track.resolve(now);
      }
      if (track.alert().endsAt() != null) {
        open.remove(track.key());
        resolved.put(track.key(), track);
      }
    }
    resolved.values().removeIf(track -> track.isForgotten(settings, now));
    store();
    return pager.notifications();
  }

  Collection<Track> tracks() {
    return open.values();
  }

  boolean carries(AlertKey key) {
    Track track = open.get(key);
    return track != null && track.isRouted();
  }

  /** What its receiver has been told fires. */
  List<Alert> told() {
    return open.values().stream()
        .filter(track -> !track.groups().isEmpty())
        .map(Track::alert)
        .toList();
  }

  void erase() {
    open.clear();
    resolved.clear();
    store();
  }

  void shift(Duration step) {
    warmup.shift(step);
    open.values().forEach(track -> track.shift(step));
  }

  private void observe(Census census, Observer observer, AlertSettings settings, Instant now) {
    Map<AlertKey, Observation> observations = observer.observations(name);
    Overflow.fold(observations, open, settings);
    for (Track track : List.copyOf(open.values())) {
      observer.addStragglers(observations, track);
      if (observations.containsKey(track.key())
          || isOutOfSight(track, census)
          || isOutageEnding(track, census, now)) {
        continue;
      }
      if (track.hasFired()) {
        track.miss(now);
      } else {
        open.remove(track.key());
      }
    }
    observations.forEach(
        (key, observation) ->
            open.computeIfAbsent(
                    key,
                    unused ->
                        Track.begin(
                            key, warmup.covers(observation.since()), resolved.get(key), now))
                .observe(observation, census.total(key.labels()), settings, now));
  }

  /** After a restart, its proxies may be among those that have not been read or listed yet. */
  private boolean isOutOfSight(Track track, Census census) {
    return !track.wasSeen()
        && (!warmup.hasSeenWholeFleet()
            || census.isJoining()
            || (census.isControlPlaneDown()
                && track.holders().stream().anyMatch(id -> census.proxy(id) == null)));
  }

  /**
   * CSDS answers again before proxies have backed off and reconnected. If that takes them past the
   * grace period, it is still the same outage.
   */
  private static boolean isOutageEnding(Track track, Census census, Instant now) {
    return track.key().code().equals(Fault.OUTAGE)
        && track.hasFired()
        && track.wasSeenSince(now.minus(OutageEffects.LONGEST_WAIT_FOR_FINDING))
        && census.awaitsReconnection();
  }

  private void store() {
    Map<String, Track> byId = new HashMap<>();
    Stream.concat(resolved.values().stream(), open.values().stream())
        .forEach(track -> byId.put(track.alert().id(), track));
    byId.forEach(
        (id, track) -> {
          List<?> version = track.version();
          if (!version.equals(storedVersions.put(id, version))) {
            changes.putState(keyPrefix + id, StoredJson.write(track.save(name)));
          }
        });
    for (String id : List.copyOf(storedVersions.keySet())) {
      if (!byId.containsKey(id)) {
        storedVersions.remove(id);
        changes.deleteState(keyPrefix + id);
      }
    }
  }
}
