package dev.afterack.samples.scenario;

import java.util.List;

/** The answer of {@code /gates/traffic} for one proxy. */
final class ExpectedGate extends Expect {
  private final String status;

  ExpectedGate(String status) {
    this.status = status;
  }

  boolean is(String other) {
    return status.equals(other);
  }

  @Override
  List<String> unmet(ProxyView proxy) {
    int http = status.equals("pass") ? 200 : 503;
    Gate gate = proxy.gate();
    return gate.http() == http && gate.status().equals(status)
        ? List.of()
        : List.of("the traffic gate should give " + http + " " + status);
  }
}
