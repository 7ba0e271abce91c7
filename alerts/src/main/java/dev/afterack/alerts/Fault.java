package dev.afterack.alerts;

import dev.afterack.model.FindingCode;
import dev.afterack.model.ResourceKey;
import dev.afterack.model.Severity;
import java.util.Set;

/** A problem at one severity: all that routes and silences ask about, apart from the proxy. */
record Fault(String code, ResourceKey resource, Severity severity) {
  static final String OUTAGE = FindingCode.CONTROL_PLANE_DISCONNECTED.word();

  private static final Set<String> NOTABLE_WARNINGS =
      Set.of(
          OUTAGE,
          Alert.PROXIES_UNKNOWN,
          Alert.SOURCE_FAILING,
          FindingCode.CERTIFICATE_EXPIRING.word());

  boolean notifiesByDefault() {
    return severity == Severity.ERROR
        || (severity == Severity.WARNING && NOTABLE_WARNINGS.contains(code));
  }

  /** Whether it is one alert, whatever labels the others are split by. */
  boolean isFleetWide() {
    return code.equals(OUTAGE)
        || code.equals(Alert.PROXIES_UNKNOWN)
        || code.equals(Alert.SOURCE_FAILING);
  }

  boolean matches(AlertMatcher matcher) {
    return matcher.matchesProblem(code, resource, severity);
  }
}
