package dev.afterack.alerts;

import dev.afterack.model.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The occurrences of one alert, in one lane, at one moment. */
final class Observation {
  /** What keeps an occurrence from notifying. An alert has the first that any occurrence has. */
  enum Hush {
    NONE,
    HELD,
    SILENCED,
    /** It is no longer routed to this lane, which is still owed its end. */
    REROUTED
  }

  /** The occurrence that speaks for the alert. */
  private record Lead(Hush hush, Severity severity, String message, String fix) {
    boolean isOutrankedBy(Hush otherHush, Severity otherSeverity) {
      return otherHush == hush
          ? otherSeverity.compareTo(severity) < 0
          : otherHush.compareTo(hush) < 0;
    }
  }

  private final List<String> proxies = new ArrayList<>();
  private final Set<String> silences = new TreeSet<>();
  private Lead lead;
  private Instant since;

  Observation(Severity severity, Occurrence first, Hush hush) {
    lead = new Lead(hush, severity, first.message(), first.fix());
    since = first.since();
  }

  void add(Severity severity, Occurrence occurrence, Hush hush, List<String> silencedBy) {
    if (lead.isOutrankedBy(hush, severity)) {
      lead = new Lead(hush, severity, occurrence.message(), occurrence.fix());
    }
    if (occurrence.proxy() != null) {
      proxies.add(occurrence.proxy().id());
    }
    if (occurrence.since().isBefore(since)) {
      since = occurrence.since();
    }
    silences.addAll(silencedBy);
  }

  /** Makes one of several, which are not used afterwards. */
  static Observation fold(List<Observation> all) {
    Observation folded = all.get(0);
    Set<String> proxies = new LinkedHashSet<>();
    for (Observation each : all) {
      proxies.addAll(each.proxies);
      folded.silences.addAll(each.silences);
      folded.since = each.since.isBefore(folded.since) ? each.since : folded.since;
      if (folded.lead.isOutrankedBy(each.hush(), each.severity())) {
        folded.lead = each.lead;
      }
    }
    folded.proxies.clear();
    folded.proxies.addAll(proxies);
    String message = all.size() + " more of this kind, such as: " + folded.message();
    folded.lead = new Lead(folded.hush(), folded.severity(), message, folded.fix());
    return folded;
  }

  List<String> proxies() {
    return proxies;
  }

  List<String> silences() {
    return hush() == Hush.SILENCED ? List.copyOf(silences) : List.of();
  }

  Instant since() {
    return since;
  }

  Hush hush() {
    return lead.hush();
  }

  Severity severity() {
    return lead.severity();
  }

  String message() {
    return lead.message();
  }

  String fix() {
    return lead.fix();
  }
}
