package dev.afterack.alerts;

import dev.afterack.model.Finding;
import dev.afterack.model.FindingCode;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import dev.afterack.model.Sync;
import dev.afterack.model.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fleet at one moment, turned from findings by proxy into occurrences by fault. */
final class Census {
  private static final Map<FindingCode, String> CODE_WORDS =
      Arrays.stream(FindingCode.values())
          .collect(Collectors.toMap(code -> code, FindingCode::word));

  private final FleetState fleet;
  private final AlertSettings settings;
  private final Instant now;
  private final Map<Fault, List<Occurrence>> faults = new LinkedHashMap<>();
  private final List<Proxy> unknown = new ArrayList<>();
  private final Map<Set<String>, Map<Map<String, String>, Integer>> totals = new HashMap<>();
  private @Nullable Map<String, Proxy> byId;

  Census(FleetState fleet, AlertSettings settings, Instant now) {
    this.fleet = fleet;
    this.settings = settings;
    this.now = now;
    boolean withInfo =
        settings.routes().stream()
            .anyMatch(route -> route.match().severities().contains(Severity.INFO));
    for (Proxy proxy : fleet.proxies()) {
      if (proxy.assessment().verdict() == Verdict.UNKNOWN) {
        unknown.add(proxy);
      }
      addFindings(proxy, withInfo);
    }
    addControlPlanesDown();
    addSourcesFailing();
    addUnknownShare();
  }

  Map<Fault, List<Occurrence>> faults() {
    return faults;
  }

  boolean isJoining() {
    return fleet.joining();
  }

  boolean isControlPlaneDown() {
    return !fleet.controlPlanesDown().isEmpty();
  }

  /** Whether some proxy is without its control plane, and within the grace period for that. */
  boolean awaitsReconnection() {
    return fleet.proxies().stream()
        .map(Proxy::assessment)
        .anyMatch(
            assessment ->
                assessment.sync() == Sync.DISCONNECTED
                    && OutageEffects.find(assessment, FindingCode.CONTROL_PLANE_DISCONNECTED)
                        == null);
  }

  /** Whether some source or proxy has neither answered yet, nor been given up on. */
  boolean awaitsFirstPolls() {
    return fleet.joining()
        || unknown.stream()
            .map(Proxy::assessment)
            .anyMatch(
                assessment ->
                    assessment.evidenceAt() == null
                        && OutageEffects.find(assessment, FindingCode.PROXY_UNREACHABLE) == null);
  }

  @Nullable Proxy proxy(String id) {
    if (byId == null) {
      byId = new HashMap<>();
      for (Proxy proxy : fleet.proxies()) {
        byId.put(proxy.id(), proxy);
      }
    }
    return byId.get(id);
  }

  /** How many proxies have these labels. */
  int total(Map<String, String> labels) {
    return labels.isEmpty()
        ? fleet.proxies().size()
        : totals.computeIfAbsent(labels.keySet(), this::countBy).getOrDefault(labels, 0);
  }

  /** The named labels, with an empty value for one that is lacking. */
  static Map<String, String> pick(Map<String, String> labels, Collection<String> names) {
    Map<String, String> picked = new HashMap<>();
    names.forEach(name -> picked.put(name, labels.getOrDefault(name, "")));
    return picked;
  }

  private Map<Map<String, String>, Integer> countBy(Set<String> names) {
    Map<Map<String, String>, Integer> counts = new HashMap<>();
    fleet.proxies().forEach(proxy -> counts.merge(pick(proxy.labels(), names), 1, Integer::sum));
    return counts;
  }

  private void addFindings(Proxy proxy, boolean withInfo) {
    // Worst first, and a mesh sidecar can have thousands that are only info.
    List<Finding> findings =
        proxy.assessment().findings().stream()
            .takeWhile(finding -> withInfo || finding.severity() != Severity.INFO)
            .toList();
    if (findings.isEmpty()) {
      return;
    }
    OutageEffects effects = new OutageEffects(proxy.assessment());
    for (Finding finding : findings) {
      String code = Objects.requireNonNull(CODE_WORDS.get(finding.code()));
      Fault cause = effects.causeOf(finding, settings.groupWait(), now);
      add(
          new Fault(code, finding.resource(), finding.severity()),
          new Occurrence(proxy, finding.message(), finding.fix(), finding.since(), cause));
    }
  }

  private void addControlPlanesDown() {
    if (!isControlPlaneDown()) {
      return;
    }
    Map.Entry<String, String> first = new TreeMap<>(fleet.controlPlanesDown()).firstEntry();
    int others = fleet.controlPlanesDown().size() - 1;
    String message =
        "The control plane at "
            + first.getKey()
            + " cannot be read ("
            + first.getValue()
            + ")"
            + (others == 0 ? "" : ", nor can " + others + " more")
            + "; if proxies have lost it too, traffic gets the config that they last received.";
    String fix = "Check that the control plane runs, and that Afterack can reach its CSDS.";
    add(OutageEffects.USUAL_OUTAGE, new Occurrence(null, message, fix, now, null));
  }

  private void addSourcesFailing() {
    Map.Entry<String, String> first = new TreeMap<>(fleet.sourcesFailing()).firstEntry();
    if (first == null) {
      return;
    }
    int others = fleet.sourcesFailing().size() - 1;
    String message =
        "The source "
            + first.getKey()
            + (others == 0 ? " fails" : " and " + others + " more fail")
            + ", so new proxies or faults may go unnoticed. "
            + first.getValue();
    String fix = "Mend what its error names. /api/v1/sources?ok=false lists every such source.";
    add(
        new Fault(Alert.SOURCE_FAILING, ResourceKey.PROXY, Severity.WARNING),
        new Occurrence(null, message, fix, now, null));
  }

  /** One that is being read for the first time, as all are after a start, has not been lost. */
  private void addUnknownShare() {
    List<Proxy> lost =
        unknown.stream().filter(proxy -> !proxy.assessment().awaitsFirstPoll()).toList();
    if (lost.isEmpty() || (double) lost.size() / fleet.proxies().size() < settings.unknownShare()) {
      return;
    }
    Fault fault = new Fault(Alert.PROXIES_UNKNOWN, ResourceKey.PROXY, Severity.WARNING);
    String message =
        "Afterack has no fresh evidence from these proxies, so what their traffic gets is unknown. "
            + lost.get(0).id()
            + ": "
            + lost.get(0).assessment().reason();
    String fix =
        "Check that they run and that Afterack can reach them; remove targets that are gone.";
    for (Proxy proxy : lost) {
      Fault cause = new OutageEffects(proxy.assessment()).causeOfSilence(isControlPlaneDown());
      add(fault, new Occurrence(proxy, message, fix, now, cause));
    }
  }

  private void add(Fault fault, Occurrence occurrence) {
    faults.computeIfAbsent(fault, unused -> new ArrayList<>()).add(occurrence);
  }
}
