package dev.afterack.alerts;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * From the fleet's state to notifications and changes of stored state, with no I/O and no clock.
 */
final class Lifecycle {
  private final Changes changes;
  private final RandomGenerator random;
  private final Map<String, Lane> lanes = new TreeMap<>();

  Lifecycle(Changes changes, RandomGenerator random) {
    this.changes = changes;
    this.random = random;
  }

  Lane lane(String name) {
    return lanes.computeIfAbsent(name, unused -> new Lane(name, changes));
  }

  void shift(Duration step) {
    lanes.values().forEach(lane -> lane.shift(step));
  }

  void erase(String name) {
    lane(name).erase();
    lanes.remove(name);
  }

  /** Nothing is routed to the {@code removed} receivers, which hear only of what resolves. */
  List<Notification> evaluate(
      FleetState fleet,
      AlertSettings settings,
      Set<String> receivers,
      Set<String> removed,
      List<Silence> silences,
      Instant now) {
    Census census = new Census(fleet, settings, now);
    Observer observer =
        new Observer(
            census,
            settings.splitBy(),
            new Routing(settings.routes(), receivers),
            silences.stream().filter(silence -> silence.isActive(now)).toList());
    return Stream.of(Set.of(Routing.OVERVIEW), receivers, removed)
        .flatMap(Set::stream)
        .flatMap(name -> lane(name).step(census, observer, settings, random, now).stream())
        .toList();
  }

  /** Worst first. */
  List<CurrentAlert> current(Set<String> receivers) {
    return lane(Routing.OVERVIEW).tracks().stream()
        .map(
            track ->
                track.current(
                    receivers.stream().filter(name -> lane(name).carries(track.key())).toList()))
        .sorted(Comparator.comparing(CurrentAlert::alert, Alert.WORST_FIRST))
        .toList();
  }
}
