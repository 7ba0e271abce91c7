package dev.afterack.alerts;

import dev.afterack.model.Severity;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Decides which lanes hear of a fault: those of its receivers, and the overview's. */
final class Routing {
  /** The lane that has every alert and no receiver. It is what the API shows. */
  static final String OVERVIEW = "";

  private final List<AlertRoute> routes;
  private final Set<String> unrouted;

  Routing(List<AlertRoute> routes, Collection<String> receivers) {
    this.routes = routes;
    this.unrouted = new HashSet<>(receivers);
    routes.forEach(route -> route.receivers().forEach(unrouted::remove));
  }

  /** The lanes by a proxy's labels. Patterns are matched here, once for all proxies. */
  Function<Map<String, String>, Set<String>> lanes(Fault fault) {
    List<AlertRoute> candidates =
        routes.stream().filter(route -> admits(route.match(), fault)).toList();
    if (candidates.stream().anyMatch(route -> route.match().proxies() != null)) {
      return labels -> lanes(fault, candidates, labels);
    }
    Set<String> same = lanes(fault, candidates, Map.of());
    return labels -> same;
  }

  private Set<String> lanes(Fault fault, List<AlertRoute> candidates, Map<String, String> labels) {
    Set<String> lanes = new HashSet<>();
    boolean taken = false;
    for (AlertRoute route : candidates) {
      if (route.match().matchesProxy(labels)) {
        lanes.addAll(route.receivers());
        if (!route.continues()) {
          taken = true;
          break;
        }
      }
    }
    if (!taken && fault.notifiesByDefault()) {
      lanes.addAll(unrouted);
    }
    if (!lanes.isEmpty() || fault.notifiesByDefault()) {
      lanes.add(OVERVIEW);
    }
    return lanes;
  }

  private static boolean admits(AlertMatcher match, Fault fault) {
    boolean asked =
        !match.severities().isEmpty()
            || (match.codes().isEmpty()
                ? fault.notifiesByDefault()
                : fault.severity() != Severity.INFO);
    return asked && fault.matches(match);
  }
}
