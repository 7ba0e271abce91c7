package dev.afterack.server.alerts;

import dev.afterack.alerts.CurrentAlert;
import dev.afterack.alerts.ReceiverStatus;
import java.util.List;

/** The alerts and receivers, as the replica that sends them sees them. */
public record AlertsSeen(List<CurrentAlert> alerts, List<ReceiverStatus> receivers) {
  public static final AlertsSeen NONE = new AlertsSeen(List.of(), List.of());
}
