package dev.afterack.model.evidence;

import java.util.Set;

/**
 * One host of an active cluster, from {@code /clusters}.
 *
 * @param address {@code ip:port}, {@code [ip]:port}, a pipe's path, or an internal address
 * @param edsHealth {@code eds_health_status}, such as {@code HEALTHY}
 * @param flags the health flags that are set, such as {@code failed_active_health_check}
 * @param connectFailures {@code cx_connect_fail}
 * @param connections {@code cx_total}
 * @param successes {@code rq_success}
 * @param errors {@code rq_error}: resets, timeouts, 5xx and the gRPC statuses that map to 5xx
 * @param active {@code rq_active}
 */
public record Host(
    String address,
    int priority,
    String edsHealth,
    Set<String> flags,
    long connectFailures,
    long connections,
    long successes,
    long errors,
    long active) {

  /** A host with no failed and no open request. */
  public Host(
      String address,
      int priority,
      String edsHealth,
      Set<String> flags,
      long connectFailures,
      long connections,
      long successes) {
    this(address, priority, edsHealth, flags, connectFailures, connections, successes, 0, 0);
  }
}
