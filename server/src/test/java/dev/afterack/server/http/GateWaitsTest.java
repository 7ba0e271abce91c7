package dev.afterack.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.afterack.server.fleet.FleetView;
import org.junit.jupiter.api.Test;

class GateWaitsTest {
  @Test
  void aRequestThatArrivesDuringAStopIsToldSo() {
    GateWaits waits = new GateWaits(new FleetView(), proxies -> {});
    waits.close();
    assertThat(waits.hold(GateRequest.parse("traffic", new Query("wait=1m"))))
        .isCompletedWithValueMatching(
            answer -> !answer.pass() && answer.reason().equals("Afterack is stopping."));
  }
}
