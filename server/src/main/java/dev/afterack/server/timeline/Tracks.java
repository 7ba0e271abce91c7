package dev.afterack.server.timeline;

import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.Transition;
import dev.afterack.model.Verdict;
import dev.afterack.server.fleet.Watched;
import dev.afterack.server.history.Change;
import dev.afterack.server.history.HistoryQuery;
import dev.afterack.server.history.LastGood;
import dev.afterack.server.history.Past;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds each proxy's past from its transitions. One without any has been as it is now, since a
 * quiet proxy's last transition may have expired.
 */
final class Tracks {
  /** Contents that a proxy had when Afterack first saw it, of which history has no digest. */
  static final String EARLIER = "earlier";

  private final Past past;
  private final List<Watched> present;
  private final @Nullable String proxy;
  private final Instant since;
  private Instant knownFrom;

  Tracks(Past past, List<Watched> fleet, @Nullable String proxy, Instant since) {
    this.past = past;
    this.present = fleet.stream().filter(each -> proxy == null || proxy.equals(each.id())).toList();
    this.proxy = proxy;
    this.since = since;
    this.knownFrom = since;
  }

  /** Later than the range's start if there were too many transitions to read. */
  Instant knownFrom() {
    return knownFrom;
  }

  Map<String, Track> verdicts() {
    Map<String, Track> tracks = replay(Transition.Kind.VERDICT, null);
    for (Watched watched : present) {
      tracks.computeIfAbsent(watched.id(), id -> new Track(steadyVerdict(watched)));
    }
    return tracks;
  }

  /** Endpoints on their way make a proxy converge without a transition. */
  private @Nullable String steadyVerdict(Watched watched) {
    Verdict now = watched.assessment().verdict();
    List<Change> last =
        now == Verdict.CONVERGING
            ? past.lastChanges(query(watched.id(), Transition.Kind.VERDICT, null, null, since))
            : List.of();
    return last.isEmpty() ? now.word() : last.get(0).to();
  }

  Map<String, Track> states(ResourceKey key) {
    Map<String, Track> tracks = replay(Transition.Kind.RESOURCE, key);
    held(key).forEach((id, status) -> tracks.putIfAbsent(id, new Track(status.state().word())));
    return tracks;
  }

  Map<String, Track> contents(ResourceKey key) {
    Map<String, Track> tracks = new HashMap<>();
    for (Change last : past.lastChanges(query(proxy, Transition.Kind.RESOURCE, key, null, since))) {
      tracks.put(last.proxy(), new Track(last.digest()));
    }
    Map<String, ResourceStatus> held = held(key);
    Map<String, List<Change>> changes =
        read(Transition.Kind.RESOURCE, key).stream().collect(Collectors.groupingBy(Change::proxy));
    Map<String, LastGood.Pointer> replaced = past.lastGoodPointers(changes.keySet(), key);
    changes.forEach(
        (id, own) -> {
          Track track =
              tracks.computeIfAbsent(
                  id, unused -> new Track(digestBefore(own, held.get(id), replaced.get(id))));
          own.forEach(change -> track.set(change.at(), change.digest()));
        });
    held.forEach(
        (id, status) -> {
          Track track = tracks.computeIfAbsent(id, unused -> new Track(status.digest()));
          // What changed while Afterack was not running has no transition.
          if (status.provenance().seenAt().isAfter(track.lastChange())) {
            track.set(status.provenance().seenAt(), status.digest());
          }
        });
    return tracks;
  }

  /** A transition has only the digest after it, but the present or the last good may tell. */
  private static @Nullable String digestBefore(
      List<Change> changes, @Nullable ResourceStatus now, LastGood.@Nullable Pointer good) {
    Change first = changes.get(0);
    if (first.from() == null) {
      return null;
    }

    if (now != null && now.provenance().seenAt().isBefore(first.at())) {
      return now.digest();
    }
    if (good == null || good.replacedAt().isBefore(first.at())) {
      return EARLIER;
    }
    // Unless they became effective meanwhile, they were so before.
    boolean cameLater =
        changes.stream()
            .anyMatch(
                change ->
                    good.digest().equals(change.digest())
                        && ResourceState.EFFECTIVE.word().equals(change.to()));
    return cameLater ? EARLIER : good.digest();
  }

  private Map<String, ResourceStatus> held(ResourceKey key) {
    Map<String, ResourceStatus> held = new HashMap<>();
    for (Watched watched : present) {
      ResourceStatus status = watched.assessment().resources().get(key);
      if (status != null) {
        held.put(watched.id(), status);
      }
    }
    return held;
  }

  private Map<String, Track> replay(Transition.Kind kind, @Nullable ResourceKey key) {
    Map<String, Track> tracks = new HashMap<>();
    for (Change change : read(kind, key)) {
      tracks
          .computeIfAbsent(change.proxy(), id -> new Track(change.from()))
          .set(change.at(), change.to());
    }
    return tracks;
  }

  private List<Change> read(Transition.Kind kind, @Nullable ResourceKey key) {
    Past.Changes changes = past.changes(query(proxy, kind, key, since, null));
    Instant cutAt = changes.cutAt();
    if (cutAt != null && cutAt.isAfter(knownFrom)) {
      knownFrom = cutAt;
    }
    return changes.list();
  }

  private static HistoryQuery query(
      @Nullable String proxy,
      Transition.Kind kind,
      @Nullable ResourceKey key,
      @Nullable Instant since,
      @Nullable Instant until) {
    return new HistoryQuery(
        proxy,
        key == null ? null : key.type(),
        key == null ? null : key.name(),
        null,
        kind,
        since,
        until,
        1,
        null);
  }
}
