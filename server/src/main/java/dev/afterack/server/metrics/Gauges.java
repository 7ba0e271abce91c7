package dev.afterack.server.metrics;

import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.stream.Stream;

/** The fleet's gauges during one scrape. */
final class Gauges {
  final GaugeFamily proxies =
      GaugeFamily.sum("xds_proxies", "Proxies, by sync and verdict together.", "sync", "verdict");
  final GaugeFamily verdicts =
      GaugeFamily.sum("xds_proxy_verdict", "Proxies that have this verdict.", "verdict");
  final GaugeFamily syncs =
      GaugeFamily.sum("xds_proxy_sync", "Proxies of which ACKs tell this.", "sync");
  final GaugeFamily resources =
      GaugeFamily.sum("xds_resources", "Resources, by type and state.", "type", "state");
  final GaugeFamily states =
      GaugeFamily.sum(
          "xds_resource_state",
          "Proxies on which a resource is in this state, other than effective. Capped, worst first.",
          "type",
          "name",
          "state");
  final GaugeFamily findings =
      GaugeFamily.sum("xds_findings", "Findings, by code and severity.", "code", "severity");
  final GaugeFamily expiries =
      GaugeFamily.min(
          "xds_certificate_expiry_timestamp_seconds",
          "When the first loaded certificate of this name expires. Capped, soonest first.",
          "name");
  final GaugeFamily evidence =
      GaugeFamily.min(
          "xds_evidence_timestamp_seconds",
          "When the latest successful read of a source began; of several proxies, the oldest.",
          "source");
  final GaugeFamily omitted =
      GaugeFamily.sum("xds_series_omitted", "Series of a metric that its cap left out.", "metric");

  MetricSnapshots snapshots() {
    return new MetricSnapshots(
        Stream.of(
                proxies, verdicts, syncs, resources, states, findings, expiries, evidence, omitted)
            .map(GaugeFamily::snapshot)
            .toList());
  }
}
