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
 */
public record Host(
    String address,
    int priority,
    String edsHealth,
    Set<String> flags,
    long connectFailures,
    long connections,
    long successes) {}
