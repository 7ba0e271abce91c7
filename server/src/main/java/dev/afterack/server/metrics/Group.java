package dev.afterack.server.metrics;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import dev.afterack.model.Statuses;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up the proxies that share their series: one proxy, or the whole fleet. */
@SuppressWarnings("EnumOrdinal") // The counts see every resource of the fleet.
final class Group {
  static final int MAX_CERTIFICATES = 500;

  private record Named(ResourceKey key, ResourceState state) {}

  private static final ResourceType[] TYPES = ResourceType.values();
  private static final ResourceState[] STATES = ResourceState.values();
  private static final Comparator<Map.Entry<Named, Integer>> WORST_FIRST =
      Comparator.<Map.Entry<Named, Integer>, ResourceState>comparing(e -> e.getKey().state())
          .thenComparing(Map.Entry::getValue, Comparator.reverseOrder())
          .thenComparing(e -> e.getKey().key());
  private static final Comparator<Map.Entry<String, Instant>> SOONEST_FIRST =
      Map.Entry.<String, Instant>comparingByValue().thenComparing(Map.Entry::getKey);

  private final Gauges gauges;
  private final @Nullable String proxy;
  private final int[][] counts = new int[TYPES.length][STATES.length];
  private final Map<Named, Integer> notEffective = new HashMap<>();
  private final Map<String, Instant> expiries = new HashMap<>();

  /** Without a {@code proxy}, the series have no such label. */
  Group(Gauges gauges, @Nullable String proxy) {
    this.gauges = gauges;
    this.proxy = proxy;
  }

  void add(Assessment assessment) {
    String verdict = assessment.verdict().word();
    String sync = assessment.sync().word();
    gauges.proxies.add(1, proxy, sync, verdict);
    gauges.verdicts.add(1, proxy, verdict);
    gauges.syncs.add(1, proxy, sync);
    for (Finding finding : assessment.findings()) {
      gauges.findings.add(1, proxy, finding.code().word(), finding.severity().word());
    }
    addEvidence("admin", assessment.adminReadAt());
    addEvidence("csds", assessment.csdsReadAt());
    for (ResourceStatus resource : Statuses.outlines(assessment.resources())) {
      counts[resource.key().type().ordinal()][resource.state().ordinal()]++;
      if (resource.state() != ResourceState.EFFECTIVE) {
        notEffective.merge(new Named(resource.key(), resource.state()), 1, Integer::sum);
      }
    }
    assessment
        .certificates()
        .forEach(
            (name, loaded) ->
                expiries.merge(name, loaded.notAfter(), (a, b) -> a.isBefore(b) ? a : b));
  }

  /** Writes the series that depend on all of the group's proxies. */
  void finish(int maxResourceStates) {
    for (ResourceType type : TYPES) {
      for (ResourceState state : STATES) {
        int count = counts[type.ordinal()][state.ordinal()];
        if (count > 0) {
          gauges.resources.add(count, proxy, type.word(), state.word());
        }
      }
    }
    capped(gauges.states, notEffective, WORST_FIRST, maxResourceStates)
        .forEach(
            entry -> {
              ResourceKey key = entry.getKey().key();
              String state = entry.getKey().state().word();
              gauges.states.add(entry.getValue(), proxy, key.type().word(), key.name(), state);
            });
    capped(gauges.expiries, expiries, SOONEST_FIRST, MAX_CERTIFICATES)
        .forEach(entry -> gauges.expiries.add(seconds(entry.getValue()), proxy, entry.getKey()));
  }

  /** The entries that fit under the cap. The others are counted as omitted. */
  private <K, V> List<Map.Entry<K, V>> capped(
      GaugeFamily family, Map<K, V> all, Comparator<Map.Entry<K, V>> order, int cap) {
    if (all.size() > cap) {
      gauges.omitted.add(all.size() - cap, proxy, family.name());
    }
    return all.entrySet().stream().sorted(order).limit(cap).toList();
  }

  private void addEvidence(String source, @Nullable Instant readAt) {
    if (readAt != null) {
      gauges.evidence.add(seconds(readAt), proxy, source);
    }
  }

  private static double seconds(Instant at) {
    return at.getEpochSecond() + at.getNano() / 1e9;
  }
}
