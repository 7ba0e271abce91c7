package dev.afterack.server.metrics;

import dev.afterack.alerts.CurrentAlert;
import dev.afterack.alerts.ReceiverStatus;
import dev.afterack.model.Severity;
import dev.afterack.server.alerts.AlertDesk;
import dev.afterack.server.alerts.AlertsSeen;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Map;

/** The series of alerts and receivers, anew at each scrape, so that none outlives its receiver. */
record AlertCollector(AlertDesk desk) implements MultiCollector {
  @Override
  public MetricSnapshots collect() {
    GaugeFamily alerts =
        GaugeFamily.sum("afterack_alerts", "Alerts that have not resolved.", "state", "severity");
    for (CurrentAlert.State state : CurrentAlert.State.values()) {
      for (Severity severity : Severity.values()) {
        alerts.add(0, null, state.word(), severity.word());
      }
    }
    AlertsSeen own =
        desk.sends() ? new AlertsSeen(desk.alerts(), desk.receivers()) : AlertsSeen.NONE;
    own.alerts()
        .forEach(one -> alerts.add(1, null, one.state().word(), one.alert().severity().word()));

    GaugeFamily pending =
        GaugeFamily.sum(
            "afterack_notifications_pending", "Messages that wait for their receiver.", "receiver");
    GaugeFamily failing =
        GaugeFamily.sum(
            "afterack_receiver_failing",
            "1 while the latest attempt at a delivery failed, else 0.",
            "receiver");
    CounterSnapshot.Builder deliveries =
        CounterSnapshot.builder()
            .name("afterack_deliveries")
            .help("Attempts at a delivery, by result.");
    for (ReceiverStatus receiver : own.receivers()) {
      pending.add(receiver.pending(), null, receiver.name());
      failing.add(receiver.ok() ? 0 : 1, null, receiver.name());
      Map.of(
              "delivered",
              receiver.delivered(),
              "failed",
              receiver.failed(),
              "refused",
              receiver.refused())
          .forEach(
              (result, count) ->
                  deliveries.dataPoint(
                      CounterSnapshot.CounterDataPointSnapshot.builder()
                          .labels(Labels.of("receiver", receiver.name(), "result", result))
                          .value(count.doubleValue())
                          .build()));
    }
    return MetricSnapshots.of(
        alerts.snapshot(), pending.snapshot(), failing.snapshot(), deliveries.build());
  }
}
