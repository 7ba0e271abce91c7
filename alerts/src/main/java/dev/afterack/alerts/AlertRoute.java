package dev.afterack.alerts;

import java.util.List;

/**
 * Sends what it matches to some receivers. The first route that matches a finding takes it. A route
 * that names neither severities nor codes matches only what notifies by default, and {@code info}
 * matches only where it is named. What notifies by default and matches no route goes to the
 * receivers that no route names.
 *
 * @param receivers their names; empty to notify nobody
 * @param continues whether later routes are tried too
 */
public record AlertRoute(AlertMatcher match, List<String> receivers, boolean continues) {
  public AlertRoute {
    receivers = List.copyOf(receivers);
  }
}
