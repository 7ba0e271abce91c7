package dev.afterack.server.metrics;

import dev.afterack.model.Assessment;
import dev.afterack.model.Finding;
import dev.afterack.model.Proxy;
import dev.afterack.model.ResourceState;
import dev.afterack.model.ResourceStatus;
import dev.afterack.model.ResourceType;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Computes the per-proxy gauges anew at each scrape, so that no series outlives its subject. */
final class FleetCollector implements MultiCollector {
  static final int MAX_RESOURCE_STATES_PER_PROXY = 20;

  private static final ResourceType[] TYPES = ResourceType.values();
  private static final ResourceState[] STATES = ResourceState.values();
  private static final Comparator<ResourceStatus> WORST_FIRST =
      Comparator.comparing(ResourceStatus::state).thenComparing(ResourceStatus::key);

  private final Supplier<? extends Collection<Proxy>> fleet;

  FleetCollector(Supplier<? extends Collection<Proxy>> fleet) {
    this.fleet = fleet;
  }

  @Override
  public MetricSnapshots collect() {
    Scrape scrape = new Scrape();
    fleet.get().forEach(proxy -> scrape.add(proxy.id(), proxy.assessment()));
    return scrape.snapshots();
  }

  private static final class Scrape {
    private final GaugeFamily verdicts =
        new GaugeFamily(
            "xds_proxy_verdict", "1 for the proxy's current verdict.", "proxy", "verdict");
    private final GaugeFamily syncs =
        new GaugeFamily(
            "xds_proxy_sync", "1 for what ACKs currently tell about the proxy.", "proxy", "sync");
    private final GaugeFamily resources =
        new GaugeFamily(
            "xds_resources", "The proxy's resources, by type and state.", "proxy", "type", "state");
    private final GaugeFamily states =
        new GaugeFamily(
            "xds_resource_state",
            "1 for a resource that is not effective; the worst "
                + MAX_RESOURCE_STATES_PER_PROXY
                + " of each proxy.",
            "proxy",
            "type",
            "name",
            "state");
    private final GaugeFamily findings =
        new GaugeFamily(
            "xds_findings",
            "The proxy's findings, by code and severity.",
            "proxy",
            "code",
            "severity");
    private final GaugeFamily expiries =
        new GaugeFamily(
            "xds_certificate_expiry_timestamp_seconds",
            "When the first of a secret's loaded certificates expires.",
            "proxy",
            "name");
    private final GaugeFamily evidence =
        new GaugeFamily(
            "xds_evidence_timestamp_seconds",
            "When the latest successful read of a source began.",
            "proxy",
            "source");

    void add(String proxy, Assessment assessment) {
      verdicts.set(1, proxy, assessment.verdict().word());
      syncs.set(1, proxy, assessment.sync().word());
      addResources(proxy, assessment.resources().values());
      for (Finding finding : assessment.findings()) {
        findings.add(1, proxy, finding.code().word(), finding.severity().word());
      }
      assessment
          .certificates()
          .forEach((name, loaded) -> expiries.set(seconds(loaded.notAfter()), proxy, name));
      if (assessment.adminReadAt() != null) {
        evidence.set(seconds(assessment.adminReadAt()), proxy, "admin");
      }
      if (assessment.csdsReadAt() != null) {
        evidence.set(seconds(assessment.csdsReadAt()), proxy, "csds");
      }
    }

    MetricSnapshots snapshots() {
      return new MetricSnapshots(
          Stream.of(verdicts, syncs, resources, states, findings, expiries, evidence)
              .map(GaugeFamily::snapshot)
              .toList());
    }

    @SuppressWarnings("EnumOrdinal") // This loop sees every resource of the fleet.
    private void addResources(String proxy, Collection<ResourceStatus> all) {
      int[][] counts = new int[TYPES.length][STATES.length];
      List<ResourceStatus> notEffective = new ArrayList<>();
      for (ResourceStatus resource : all) {
        counts[resource.key().type().ordinal()][resource.state().ordinal()]++;
        if (resource.state() != ResourceState.EFFECTIVE) {
          notEffective.add(resource);
        }
      }
      for (ResourceType type : TYPES) {
        for (ResourceState state : STATES) {
          int count = counts[type.ordinal()][state.ordinal()];
          if (count > 0) {
            resources.add(count, proxy, type.word(), state.word());
          }
        }
      }
      notEffective.stream()
          .sorted(WORST_FIRST)
          .limit(MAX_RESOURCE_STATES_PER_PROXY)
          .forEach(
              r -> states.set(1, proxy, r.key().type().word(), r.key().name(), r.state().word()));
    }

    private static double seconds(Instant at) {
      return at.getEpochSecond() + at.getNano() / 1e9;
    }
  }
}
