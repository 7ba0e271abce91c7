package dev.afterack.alerts;

import dev.afterack.alerts.Observation.Hush;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Proxy;
import dev.afterack.model.Severity;
import dev.afterack.model.Verdict;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Sorts a census into the observations of each lane, by routes, silences and outages. */
final class Observer {
  private final Census census;
  private final List<String> splitBy;
  private final Routing routing;
  private final List<Silence> activeSilences;
  private final Map<String, Map<AlertKey, Observation>> byLane = new HashMap<>();
  private final Map<Fault, Function<Map<String, String>, Set<String>>> outageLanes =
      new HashMap<>();

  Observer(Census census, List<String> splitBy, Routing routing, List<Silence> activeSilences) {
    this.census = census;
    this.splitBy = splitBy;
    this.routing = routing;
    this.activeSilences = activeSilences;
    census.faults().forEach(this::sort);
  }

  Map<AlertKey, Observation> observations(String lane) {
    return byLane.computeIfAbsent(lane, unused -> new LinkedHashMap<>());
  }

  /**
   * Adds the proxies that had an alert, and have dropped out of its lane without being rid of it:
   * they are unknown now, or it is routed elsewhere.
   */
  void addStragglers(Map<AlertKey, Observation> observations, Track track) {
    Alert alert = track.alert();
    Observation present = observations.get(track.key());
    if (present != null && present.proxies().equals(track.holders())) {
      return;
    }
    Set<String> counted = present == null ? Set.of() : new HashSet<>(present.proxies());
    Fault fault = new Fault(alert.code(), alert.resource(), alert.severity());
    List<Silence> silences = silencesOf(fault);
    for (String id : track.holders()) {
      Proxy proxy = counted.contains(id) ? null : census.proxy(id);
      if (proxy == null) {
        continue;
      }
      List<String> silencedBy = covering(silences, proxy.labels());
      Hush hush;
      if (stillHas(proxy, fault)) {
        hush = Hush.REROUTED;
      } else if (mayStillHave(proxy, fault)) {
        hush = silencedBy.isEmpty() ? Hush.NONE : Hush.SILENCED;
      } else {
        continue;
      }
      Occurrence last = new Occurrence(proxy, alert.message(), alert.fix(), alert.startsAt(), null);
      add(observations, track.key(), fault.severity(), last, hush, silencedBy);
    }
  }

  private static boolean stillHas(Proxy proxy, Fault fault) {
    return proxy.assessment().findings().stream()
        .anyMatch(
            finding ->
                finding.resource().equals(fault.resource())
                    && finding.severity().compareTo(fault.severity()) <= 0
                    && continues(finding.code(), fault.code()));
  }

  /** A certificate that has expired is no longer expiring, and that is no good news. */
  private static boolean continues(FindingCode found, String code) {
    return found.word().equals(code)
        || (found == FindingCode.CERTIFICATE_EXPIRED
            && code.equals(FindingCode.CERTIFICATE_EXPIRING.word()));
  }

  private static boolean mayStillHave(Proxy proxy, Fault fault) {
    return proxy.assessment().verdict() == Verdict.UNKNOWN
        && !fault.code().equals(Alert.PROXIES_UNKNOWN);
  }

  private void sort(Fault fault, List<Occurrence> occurrences) {
    Function<Map<String, String>, Set<String>> lanes = routing.lanes(fault);
    List<Silence> silences = silencesOf(fault);
    AlertKey whole = new AlertKey(fault.code(), fault.resource(), Map.of());
    boolean split = !splitBy.isEmpty() && !fault.isFleetWide();
    for (Occurrence occurrence : occurrences) {
      Map<String, String> labels = occurrence.labels();
      AlertKey key =
          split
              ? new AlertKey(fault.code(), fault.resource(), Census.pick(labels, splitBy))
              : whole;
      List<String> silencedBy = covering(silences, labels);
      for (String lane : lanes.apply(labels)) {
        Hush hush =
            !silencedBy.isEmpty()
                ? Hush.SILENCED
                : isHeld(occurrence, lane) ? Hush.HELD : Hush.NONE;
        add(observations(lane), key, fault.severity(), occurrence, hush, silencedBy);
      }
    }
  }

  /** A receiver that does not hear of the outage would otherwise hear nothing at all. */
  private boolean isHeld(Occurrence occurrence, String lane) {
    Fault outage = occurrence.outage();
    return outage != null
        && outageLanes
            .computeIfAbsent(outage, routing::lanes)
            .apply(occurrence.labels())
            .contains(lane);
  }

  private List<Silence> silencesOf(Fault fault) {
    return activeSilences.stream().filter(silence -> fault.matches(silence.match())).toList();
  }

  private static List<String> covering(List<Silence> silences, Map<String, String> labels) {
    return silences.isEmpty()
        ? List.of()
        : silences.stream()
            .filter(silence -> silence.match().matchesProxy(labels))
            .map(Silence::id)
            .toList();
  }

  private static void add(
      Map<AlertKey, Observation> observations,
      AlertKey key,
      Severity severity,
      Occurrence occurrence,
      Hush hush,
      List<String> silencedBy) {
    observations
        .computeIfAbsent(key, unused -> new Observation(severity, occurrence, hush))
        .add(severity, occurrence, hush, silencedBy);
  }
}
